package io.mortise.lua.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function, or a whole chunk.
 *
 * @param arg the variable after the parameters of a vararg function, which a chunk does not have
 * @param fillsArg whether {@code arg} has to hold a table of the extra arguments. It is nil if the function uses {@code ...}.
 * @param upvalues the variables of outer functions that this function, or one within it, uses
 */
public record FunctionBody(
        List<Variable> parameters,
        boolean isVararg,
        @Nullable Variable arg,
        boolean fillsArg,
        List<Variable> upvalues,
        List<Statement> statements) {}
