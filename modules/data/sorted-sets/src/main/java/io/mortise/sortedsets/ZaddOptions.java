package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;

/** The options of {@code ZADD}, checked against each other and against the pairs that follow them. */
final class ZaddOptions {
    private final int firstScore;
    private boolean onlyNew;
    private boolean onlyExisting;
    private boolean onlyGreater;
    private boolean onlyLess;
    private boolean countsChanges;
    private boolean increments;

    ZaddOptions(Arguments arguments) {
        int position = 2;
        while (position < arguments.count() && accept(arguments.bytes(position))) {
            position++;
        }
        firstScore = position;
        check(arguments.count() - position);
    }

    /** The position of the first pair. */
    int firstScore() {
        return firstScore;
    }

    boolean countsChanges() {
        return countsChanges;
    }

    boolean increments() {
        return increments;
    }

    /** Whether {@link #allows} can be false. */
    boolean isConditional() {
        return onlyNew || onlyExisting || onlyGreater || onlyLess;
    }

    /** Returns whether the options allow a change from one score to another. The old score is NaN for a new member. */
    boolean allows(double before, double after) {
        if (Double.isNaN(before)) {
            return !onlyExisting;
        }
        return !(onlyNew || (onlyGreater && after <= before) || (onlyLess && after >= before));
    }

    private boolean accept(Bytes argument) {
        if (argument.is("NX")) {
            onlyNew = true;
        } else if (argument.is("XX")) {
            onlyExisting = true;
        } else if (argument.is("GT")) {
            onlyGreater = true;
        } else if (argument.is("LT")) {
            onlyLess = true;
        } else if (argument.is("CH")) {
            countsChanges = true;
        } else if (argument.is("INCR")) {
            increments = true;
        } else {
            return false;
        }
        return true;
    }

    private void check(int remainingArguments) {
        if (remainingArguments == 0 || remainingArguments % 2 != 0) {
            throw CommandException.syntax();
        }
        if (onlyNew && onlyExisting) {
            throw new CommandException("ERR XX and NX options at the same time are not compatible");
        }
        if ((onlyGreater && onlyLess) || (onlyNew && (onlyGreater || onlyLess))) {
            throw new CommandException("ERR GT, LT, and/or NX options at the same time are not compatible");
        }
        if (increments && remainingArguments > 2) {
            throw new CommandException("ERR INCR option supports a single increment-element pair");
        }
    }
}
