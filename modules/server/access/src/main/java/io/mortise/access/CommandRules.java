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
 * <p>The rules are kept in the order in which they were given. The last rule that names a command or one of its
 * categories decides, so rules also apply to commands that are installed later. Each decision is cached until the set
 * of commands changes.
 */
final class CommandRules {

    private final List<String> rules = new ArrayList<>();
    private final Map<String, Decision> decisions = new ConcurrentHashMap<>();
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

    /** Adds a lower-case rule such as {@code +get}, and drops the earlier rules that it overrides. */
    void add(String rule) {
        String name = rule.substring(1);
        rules.removeIf(earlier -> isOrIsUnder(earlier.substring(1), name));
        rules.add(rule);
    }

    boolean allowsAll() {
        return startsWithAll && rules.isEmpty();
    }

    boolean allows(Command command, Arguments request) {
        Decision decision = decisions.get(command.name());
        if (decision == null) {
            decision = decide(command);
            decisions.put(command.name(), decision);
        }
        return decision.allowed
                || (request.count() > 1
                        && !decision.firstArguments.isEmpty()
                        && decision.firstArguments.contains(Latin1.lowerCase(Latin1.of(request.bytes(1)))));
    }

    void clearDecisions() {
        decisions.clear();
    }

    String describe() {
        return (startsWithAll ? "+@all" : "-@all") + (rules.isEmpty() ? "" : " " + String.join(" ", rules));
    }

    private Decision decide(Command command) {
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
        return new Decision(allowed, firstArguments);
    }

    private static boolean isOrIsUnder(String name, String container) {
        return name.equals(container) || name.startsWith(container + "|");
    }

    /** Whether a command is allowed. A denied command may still be allowed with certain first arguments. */
    private record Decision(boolean allowed, List<String> firstArguments) {}
}
