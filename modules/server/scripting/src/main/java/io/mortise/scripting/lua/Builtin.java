package io.mortise.scripting.lua;

/** A function that scripts can call. */
@FunctionalInterface
public interface Builtin {

    /**
     * Takes the arguments, which are all of the stack, pushes the results, and returns their number. It may throw a
     * {@link LuaError}, or a {@code CommandException}, which the script gets as the table for an error reply.
     */
    int call(LuaStack stack);
}
