package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;

/** The operators of {@code BITOP}. */
enum BitOperator {
    AND,
    OR,
    XOR,
    NOT,
    /** The bits of the first source that no other has. */
    DIFF,
    /** The bits of the other sources that the first lacks. */
    DIFF1,
    /** The bits of the first source that another has too. */
    ANDOR,
    /** The bits that exactly one source has. */
    ONE;

    static BitOperator parse(Bytes argument) {
        for (BitOperator operation : values()) {
            if (argument.is(operation.name())) {
                return operation;
            }
        }
        throw CommandException.syntax();
    }

    /** Whether Redis 7.4 lacks it, so that the journal must hold the result. */
    boolean needsRedis8() {
        return this == ONE || singlesOutFirst();
    }

    /** Whether it sets the first source against the union of the others. */
    boolean singlesOutFirst() {
        return this == DIFF || this == DIFF1 || this == ANDOR;
    }

    /** Combines a source into the result so far. For {@link #singlesOutFirst}, that is the first source into the union. */
    long apply(long result, long source) {
        if (this == AND || this == ANDOR) {
            return result & source;
        }
        if (this == OR) {
            return result | source;
        }
        if (this == DIFF || this == DIFF1) {
            return this == DIFF ? source & ~result : result & ~source;
        }
        return this == XOR ? result ^ source : ~source;
    }
}
