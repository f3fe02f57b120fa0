package io.mortise.api.command;

import java.util.stream.IntStream;

/** Says which words of a request must never be shown to others, as in {@code MONITOR} or the slow log. */
@FunctionalInterface
public interface Secrets {

    /** A command that has none. */
    Secrets NONE = (call, position) -> false;

    /** Whether the word is secret. It must not throw for a bad request. */
    boolean includes(Call call, int position);

    /** Every word from the position on. */
    static Secrets from(int first) {
        return (call, position) -> position >= first;
    }

    /** That many words after the token, wherever it stands. */
    static Secrets after(String token, int words) {
        return (call, position) ->
                IntStream.range(Math.max(1, position - words), position).anyMatch(before -> call.is(before, token));
    }

    /** The words of both. */
    default Secrets and(Secrets other) {
        return (call, position) -> includes(call, position) || other.includes(call, position);
    }
}
