package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;

/** How {@code BITOP} takes a source into its result. */
enum Operation {
    AND,
    OR,
    XOR,
    NOT;

    static Operation parse(Bytes word) {
        for (Operation operation : values()) {
            if (word.is(operation.name())) {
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
