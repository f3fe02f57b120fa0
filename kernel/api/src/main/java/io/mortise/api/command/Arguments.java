package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import java.util.List;
import java.util.function.Predicate;

/** The words of a request. The command's name is at position 0. */
public interface Arguments {

    /** The number of words, the name included. */
    int count();

    /** The word at the position. */
    Bytes bytes(int position);

    /** Whether the word is the token, in either letter case. */
    default boolean is(int position, String token) {
        return bytes(position).is(token);
    }

    /** The word as an integer, or Redis's usual error. */
    default long integer(int position) {
        return integer(position, CommandException.NOT_AN_INTEGER);
    }

    /** The word as an integer, or the given error. */
    default long integer(int position, String error) {
        Bytes word = bytes(position);
        long value = Numbers.parseOr(word, 0);
        if (value == 0 && !Numbers.isInteger(word)) {
            throw new CommandException(error);
        }
        return value;
    }

    /** The word as an integer within the inclusive bounds, or Redis's usual errors. */
    default long integerIn(int position, long least, long most) {
        long value = integer(position);
        if (value < least || value > most) {
            throw new CommandException("ERR value is out of range, value must between " + least + " and " + most);
        }
        return value;
    }

    /** The word as an integer within the inclusive bounds, or the given error for either fault. */
    default long integerIn(int position, long least, long most, String error) {
        long value = integer(position, error);
        if (value < least || value > most) {
            throw new CommandException(error);
        }
        return value;
    }

    /** The word as a double, which may be infinite, or Redis's usual error. */
    default double decimal(int position) {
        return decimal(position, CommandException.NOT_A_FLOAT);
    }

    /** The word as a double, which may be infinite, or the given error. */
    default double decimal(int position, String error) {
        double value = Doubles.parse(bytes(position));
        if (Double.isNaN(value)) {
            throw new CommandException(error);
        }
        return value;
    }

    /** Applies the action to each word from the position on, and counts those for which it returns true. */
    default int countFrom(int position, Predicate<Bytes> action) {
        int counted = 0;
        for (int next = position; next < count(); next++) {
            if (action.test(bytes(next))) {
                counted++;
            }
        }
        return counted;
    }

    /** Reads the words from the position on as options. */
    default Options options(int position) {
        return new Options(this, position);
    }

    /** The words as arguments. */
    static Arguments of(List<Bytes> words) {
        return new Arguments() {
            @Override
            public int count() {
                return words.size();
            }

            @Override
            public Bytes bytes(int position) {
                return words.get(position);
            }
        };
    }
}
