package io.mortise.access;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The commands that a selector allows.
 *
 * <p>The rules are kept as they were given, in order, and a command is judged by the last one that names it or one of
 * its categories. So they hold for commands that arrive later too. Each verdict is remembered until the commands change.
 */
final class CommandRules {

    private final List<String> rules = new ArrayList<>();
    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
    private boolean startsWithAll;

    static boolean isIn(Command command, String category) {
        return command.categories().stream().anyMatch(category::equalsIgnoreCase);
    }

    void copyFrom(CommandRules other) {
        reset(other.startsWithAll);
        rules.addAll(other.rules);
    }

    void reset(boolean allowsAll) {
        startsWithAll = allowsAll;
        rules.clear();
    }

    /** Adds a lower-case rule with its sign, and drops the earlier ones that it makes pointless. */
    void add(String rule) {
        String name = rule.substring(1);
        rules.removeIf(earlier -> isOrIsUnder(earlier.substring(1), name));
        rules.add(rule);
    }

    boolean allowsAll() {
        return startsWithAll && rules.isEmpty();
    }

    boolean allows(Command command, Arguments request) {
        Verdict verdict = verdicts.get(command.name());
        if (verdict == null) {
            verdict = judge(command);
            verdicts.put(command.name(), verdict);
        }
        return verdict.allowed
                || (request.count() > 1
                        && !verdict.firstArguments.isEmpty()
                        && verdict.firstArguments.contains(Latin1.lowerCase(Latin1.of(request.bytes(1)))));
    }

    void forgetVerdicts() {
        verdicts.clear();
    }

    String describe() {
        return (startsWithAll ? "+@all" : "-@all") + (rules.isEmpty() ? "" : " " + String.join(" ", rules));
    }

    private Verdict judge(Command command) {
        boolean allowed = startsWithAll;
        List<String> firstArguments = new ArrayList<>();
        for (String rule : rules) {
            boolean allows = rule.startsWith("+");
            String name = rule.substring(1);
            if (name.startsWith("@") ? isIn(command, name.substring(1)) : isOrIsUnder(command.name(), name)) {
                allowed = allows;
                firstArguments.clear();
            } else if (allows && name.startsWith(command.name() + "|")) {
                firstArguments.add(name.substring(command.name().length() + 1));
            }
        }
        return new Verdict(allowed, firstArguments);
    }

    private static boolean isOrIsUnder(String name, String container) {
        return name.equals(container) || name.startsWith(container + "|");
    }

    /** Whether a command is allowed, and if not, with which first arguments it is all the same. */
    private record Verdict(boolean allowed, List<String> firstArguments) {}
}
