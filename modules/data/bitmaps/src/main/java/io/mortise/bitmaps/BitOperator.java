package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;

/** The operators of {@code BITOP}. */
enum BitOperator {
    AND,
    OR,
    XOR,
    NOT;

    static BitOperator parse(Bytes argument) {
        for (BitOperator operation : values()) {
            if (argument.is(operation.name())) {
                return operation;
            }
        }
        throw CommandException.syntax();
    }

    long apply(long result, long source) {
        if (this == AND) {
            return result & source;
        }
        if (this == OR) {
            return result | source;
        }
        return this == XOR ? result ^ source : ~source;
    }
}
