package io.mortise.api.command;

import java.util.stream.IntStream;

/** Selects the arguments that must be hidden from {@code MONITOR}, the slow log and other logs. */
@FunctionalInterface
public interface Secrets {

    /** No argument is secret. */
    Secrets NONE = (call, position) -> false;

    /** Returns whether the argument at the position is secret. It must not throw for a malformed request. */
    boolean includes(Call call, int position);

    /** Every argument from the position on is secret. */
    static Secrets from(int first) {
        return (call, position) -> position >= first;
    }

    /** That many arguments after each occurrence of the token are secret. */
    static Secrets after(String token, int count) {
        return (call, position) ->
                IntStream.range(Math.max(1, position - count), position).anyMatch(before -> call.is(before, token));
    }

    /** An argument is secret if either rule says so. */
    default Secrets and(Secrets other) {
        return (call, position) -> includes(call, position) || other.includes(call, position);
    }
}
