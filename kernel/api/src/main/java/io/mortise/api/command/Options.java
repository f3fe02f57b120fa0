package io.mortise.api.command;

/**
 * Walks the optional part of a request.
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

    /** Whether a word is left. */
    public boolean hasNext() {
        return position < arguments.count();
    }

    /** The position of the next word. */
    public int position() {
        return position;
    }

    /** How many words are left. */
    public int remaining() {
        return arguments.count() - position;
    }

    /** Steps over the next word if it is the token. */
    public boolean accept(String token) {
        return accept(token, 0);
    }

    /** Steps over the next word if it is the token and at least that many values follow it. */
    public boolean accept(String token, int values) {
        boolean accepted = remaining() > values && arguments.is(position, token);
        if (accepted) {
            position++;
        }
        return accepted;
    }

    /** Steps over the next word and returns its position; at the end, throws the syntax error. */
    public int next() {
        if (!hasNext()) {
            throw CommandException.syntax();
        }
        return position++;
    }
}
