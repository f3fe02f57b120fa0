package io.mortise.search.text;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Reads a command's arguments in order. Its errors name the option whose value is missing or wrong. */
public final class ArgumentReader {

    private final List<Bytes> arguments;
    private int next;
    private String option = "";

    public ArgumentReader(List<Bytes> arguments) {
        this.arguments = arguments;
    }

    /** Copies the arguments from the position on. */
    public static List<Bytes> copy(Arguments request, int from) {
        return IntStream.range(from, request.count())
                .mapToObj(position -> request.bytes(position).copy())
                .toList();
    }

    public boolean hasNext() {
        return next < arguments.size();
    }

    /** Skips the next argument if it is that keyword. */
    public boolean accept(String keyword) {
        boolean found = hasNext() && arguments.get(next).is(keyword);
        if (found) {
            option = keyword;
            next++;
        }
        return found;
    }

    /** Reads the name of an option, in upper case. */
    public String keyword() {
        option = text().toUpperCase(Locale.ROOT);
        return option;
    }

    public Bytes bytes() {
        if (!hasNext()) {
            throw bad("Expected an argument, but none provided");
        }
        return arguments.get(next++);
    }

    public String text() {
        return Text.decode(bytes());
    }

    public int integer(int least, int most) {
        long value = Numbers.parseOr(bytes(), Long.MIN_VALUE);
        if (value < least || value > most) {
            throw bad("Expected an integer from " + least + " to " + most);
        }
        return (int) value;
    }

    /** Reads an integer that is not negative. One that is too large for an {@code int} becomes the largest. */
    public int count() {
        return (int) Math.min(longCount(), Integer.MAX_VALUE);
    }

    public long longCount() {
        long value = Numbers.parseOr(bytes(), -1);
        if (value < 0) {
            throw bad("Expected an integer that is not negative");
        }
        return value;
    }

    public double number(double least, double most) {
        double value = Doubles.parse(bytes());
        if (!(value >= least && value <= most)) {
            throw bad("Expected a number from " + Text.format(least) + " to " + Text.format(most));
        }
        return value;
    }

    /** Reads a count, and returns a reader of that many following arguments. */
    public ArgumentReader group() {
        int count = count();
        if (count > arguments.size() - next) {
            throw bad("Expected " + count + " arguments, but fewer were provided");
        }
        next += count;
        ArgumentReader group = new ArgumentReader(arguments.subList(next - count, next));
        group.option = option;
        return group;
    }

    /** Reads all remaining arguments. */
    public List<Bytes> rest() {
        List<Bytes> rest = arguments.subList(next, arguments.size());
        next = arguments.size();
        return rest;
    }

    /** Like {@link #rest}, as text. */
    public List<String> texts() {
        return rest().stream().map(Text::decode).toList();
    }

    public CommandException bad(String why) {
        return new CommandException(
                "Bad arguments" + (option.isEmpty() ? "" : " for " + Text.excerpt(option)) + ": " + why);
    }

    /** The error for the keyword that has just been read. */
    public CommandException unknown() {
        return new CommandException("Unknown argument `" + Text.excerpt(Text.decode(arguments.get(next - 1))) + "`");
    }

    /** The error for a keyword that Redis has, and that has just been read. */
    public CommandException unsupported() {
        return new CommandException(option + " is not supported");
    }
}
