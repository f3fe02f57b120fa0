package io.mortise.access;

import io.mortise.access.RuleException.Fault;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The keys that a selector allows: patterns, each with the right to read, to write, or both. */
final class KeyRules {

    private static final int READ = 1;
    private static final int WRITE = 2;
    private static final int BOTH = READ | WRITE;
    static final Bytes ANY = Bytes.of("*");

    private final Map<Bytes, Integer> rightsByPattern = new LinkedHashMap<>();
    private boolean all;

    void copyFrom(KeyRules other) {
        reset(other.all);
        rightsByPattern.putAll(other.rightsByPattern);
    }

    void reset(boolean allowsAll) {
        all = allowsAll;
        rightsByPattern.clear();
    }

    /** Adds {@code ~pattern}, or the same after {@code %R}, {@code %W} or {@code %RW}. */
    void add(String rule) {
        if (all) {
            throw new RuleException(Fault.AFTER_ALL_KEYS);
        }
        int tilde = rule.indexOf('~');
        int rights = switch (Latin1.lowerCase(tilde < 0 ? rule : rule.substring(0, tilde))) {
            case "%r" -> READ;
            case "%w" -> WRITE;
            case "", "%rw", "%wr" -> BOTH;
            default -> throw new RuleException(Fault.SYNTAX);
        };
        if (Latin1.hasSpace(rule)) {
            throw new RuleException(Fault.SYNTAX);
        }
        Bytes pattern = Latin1.bytes(tilde < 0 ? "" : rule.substring(tilde + 1));
        rightsByPattern.merge(pattern, rights, (before, added) -> before | added);
    }

    boolean allowsAll() {
        return all;
    }

    boolean allowsReadingAll() {
        return all || (rightsByPattern.getOrDefault(ANY, 0) & READ) != 0;
    }

    /**
     * A single pattern must grant all the rights that the command needs. Reading only a key's size or type needs either
     * right.
     */
    boolean allows(Bytes key, Command command, List<KeyFlag> use) {
        int needed = rightsFor(command, use);
        for (Map.Entry<Bytes, Integer> rule : rightsByPattern.entrySet()) {
            if ((rule.getValue() & needed) == needed && Glob.matches(rule.getKey(), key)) {
                return true;
            }
        }
        return all;
    }

    /** The patterns of the keys that the command may use in that way. */
    Stream<Bytes> patterns(Command command, KeyFlag use) {
        int needed = rightsFor(command, List.of(use));
        return all
                ? Stream.of(ANY)
                : rightsByPattern.entrySet().stream()
                        .filter(rule -> (rule.getValue() & needed) == needed)
                        .map(Map.Entry::getKey);
    }

    String describe() {
        StringJoiner text = new StringJoiner(" ").setEmptyValue(all ? "~*" : "");
        int left = rightsByPattern.size();
        for (Map.Entry<Bytes, Integer> rule : rightsByPattern.entrySet()) {
            left--;
            // A plain ~* would not read back with patterns after it.
            String both = rule.getKey().equals(ANY) && left > 0 ? "%RW~" : "~";
            int rights = rule.getValue();
            text.add((rights == BOTH ? both : rights == READ ? "%R~" : "%W~") + Latin1.of(rule.getKey()));
        }
        return text.toString();
    }

    /**
     * A write whose key spec does not say how it changes the key, as in some plug-ins, still needs the right to write.
     */
    private static int rightsFor(Command command, List<KeyFlag> use) {
        int rights = 0;
        for (KeyFlag flag : use) {
            rights |= switch (flag) {
                case ACCESS -> READ;
                case INSERT, UPDATE, DELETE -> WRITE;
                case READ_WRITE, OVERWRITE, REMOVE -> command.has(Flag.WRITE) ? WRITE : 0;
                case READ, NOT_KEY, INCOMPLETE, VARIABLE_FLAGS -> 0;
            };
        }
        return rights;
    }
}
