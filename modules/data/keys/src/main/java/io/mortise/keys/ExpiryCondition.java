package io.mortise.keys;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.Expiry;
import java.util.EnumSet;
import java.util.Set;

/** The options that make a new expiry time depend on the current one. A key without one expires later than any. */
enum ExpiryCondition {
    NX,
    XX,
    GT,
    LT;

    /** Reads the words from the position on, or throws Redis's errors. */
    static Set<ExpiryCondition> readAll(Arguments arguments, int start) {
        Set<ExpiryCondition> conditions = EnumSet.noneOf(ExpiryCondition.class);
        for (int position = start; position < arguments.count(); position++) {
            conditions.add(named(arguments.bytes(position)));
        }
        if (conditions.contains(NX) && conditions.size() > 1) {
            throw new CommandException("ERR NX and XX, GT or LT options at the same time are not compatible");
        }
        if (conditions.contains(GT) && conditions.contains(LT)) {
            throw new CommandException("ERR GT and LT options at the same time are not compatible");
        }
        return conditions;
    }

    private static ExpiryCondition named(Bytes word) {
        for (ExpiryCondition condition : values()) {
            if (word.is(condition.name())) {
                return condition;
            }
        }
        throw CommandException.quoting("ERR Unsupported option %s", word);
    }

    boolean allows(long current, long wanted) {
        return switch (this) {
            case NX -> current == Expiry.NEVER;
            case XX -> current != Expiry.NEVER;
            case GT -> current != Expiry.NEVER && wanted > current;
            case LT -> current == Expiry.NEVER || wanted < current;
        };
    }
}
