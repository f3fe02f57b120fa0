package io.mortise.api.command;

/**
 * Parses the optional arguments of a request, from left to right.
 *
 * <pre>{@code
 * for (Options options = call.options(2); options.hasNext(); ) {
 *     if (options.accept("WITHSCORES")) {
 *         withScores = true;
 *     } else if (options.accept("COUNT", 1)) {
 *         count = call.integer(options.next());
 *     } else {
 *         throw CommandException.syntax();
 *     }
 * }
 * }</pre>
 */
public final class Options {

    private final Arguments arguments;
    private int position;

    Options(Arguments arguments, int position) {
        this.arguments = arguments;
        this.position = position;
    }

    /** Returns whether an argument is left. */
    public boolean hasNext() {
        return position < arguments.count();
    }

    /** Returns the position of the next argument. */
    public int position() {
        return position;
    }

    /** Returns how many arguments are left. */
    public int remaining() {
        return arguments.count() - position;
    }

    /** Consumes the next argument if it is the token, ignoring case. Returns whether it did. */
    public boolean accept(String token) {
        return accept(token, 0);
    }

    /** Like {@link #accept(String)}, but only if at least that many values follow. The values are not consumed. */
    public boolean accept(String token, int values) {
        boolean accepted = remaining() > values && arguments.is(position, token);
        if (accepted) {
            position++;
        }
        return accepted;
    }

    /** Consumes the next argument, and returns its position. Throws a syntax error if none is left. */
    public int next() {
        if (!hasNext()) {
            throw CommandException.syntax();
        }
        return position++;
    }
}
