package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import java.util.List;
import java.util.function.Predicate;

/**
 * The arguments of a request. Position 0 holds the command's name. The parsing methods throw a {@link CommandException}
 * for a bad argument, which the kernel sends as the error reply.
 */
public interface Arguments {

    /** Returns the number of arguments, including the command's name. */
    int count();

    /** Returns the argument at the position. */
    Bytes bytes(int position);

    /** Returns whether the argument equals the token, ignoring case. */
    default boolean is(int position, String token) {
        return bytes(position).is(token);
    }

    /** Parses the argument as an integer, or throws Redis's usual error. */
    default long integer(int position) {
        return integer(position, CommandException.NOT_AN_INTEGER);
    }

    /** Parses the argument as an integer, or throws the given error. */
    default long integer(int position, String error) {
        Bytes argument = bytes(position);
        long value = Numbers.parseOr(argument, 0);
        if (value == 0 && !Numbers.isInteger(argument)) {
            throw new CommandException(error);
        }
        return value;
    }

    /** Parses the argument as an integer within the inclusive bounds, or throws one of Redis's usual errors. */
    default long integerIn(int position, long least, long most) {
        long value = integer(position);
        if (value < least || value > most) {
            throw new CommandException("ERR value is out of range, value must between " + least + " and " + most);
        }
        return value;
    }

    /** Parses the argument as an integer within the inclusive bounds, or throws the given error. */
    default long integerIn(int position, long least, long most, String error) {
        long value = integer(position, error);
        if (value < least || value > most) {
            throw new CommandException(error);
        }
        return value;
    }

    /** Parses the argument as a double, which may be infinite, or throws Redis's usual error. */
    default double decimal(int position) {
        return decimal(position, CommandException.NOT_A_FLOAT);
    }

    /** Parses the argument as a double, which may be infinite, or throws the given error. */
    default double decimal(int position, String error) {
        double value = Doubles.parse(bytes(position));
        if (Double.isNaN(value)) {
            throw new CommandException(error);
        }
        return value;
    }

    /** Applies the action to each argument from the position on. Returns how often the action returned true. */
    default int countFrom(int position, Predicate<Bytes> action) {
        int counted = 0;
        for (int next = position; next < count(); next++) {
            if (action.test(bytes(next))) {
                counted++;
            }
        }
        return counted;
    }

    /** Returns a parser for the options that start at the position. */
    default Options options(int position) {
        return new Options(this, position);
    }

    /** Wraps a list whose first element is the command's name. */
    static Arguments of(List<Bytes> arguments) {
        return new Arguments() {
            @Override
            public int count() {
                return arguments.size();
            }

            @Override
            public Bytes bytes(int position) {
                return arguments.get(position);
            }
        };
    }
}
