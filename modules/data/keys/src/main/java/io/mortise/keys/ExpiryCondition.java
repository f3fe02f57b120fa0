package io.mortise.keys;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.Expiry;
import java.util.EnumSet;
import java.util.Set;

/**
 * The options that compare a new expiry time with the current one. A key without an expiry time counts as expiring
 * last.
 */
enum ExpiryCondition {
    NX,
    XX,
    GT,
    LT;

    /** Parses the arguments from the position on, or throws Redis's error. */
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

    private static ExpiryCondition named(Bytes argument) {
        for (ExpiryCondition condition : values()) {
            if (argument.is(condition.name())) {
                return condition;
            }
        }
        throw CommandException.quoting("ERR Unsupported option %s", argument);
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
