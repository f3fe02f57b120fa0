package io.mortise.lua.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The variables that the parser can see within one function. */
final class FunctionScope {
    private static final int MAX_LOCALS = 200;
    private static final int MAX_UPVALUES = 60;

    final @Nullable FunctionScope outer;
    final List<Variable> upvalues = new ArrayList<>();
    boolean isVararg;
    boolean usesVarargs;
    int openLoops;

    private final TokenStream tokens;
    private final int line;
    private final List<Variable> visible = new ArrayList<>();

    FunctionScope(@Nullable FunctionScope outer, TokenStream tokens, int line) {
        this.outer = outer;
        this.tokens = tokens;
        this.line = line;
    }

    /** Makes a variable that is not visible yet. {@code pending} others of its statement come before it. */
    Variable declare(String name, int pending) {
        requireAtMost(visible.size() + pending + 1, MAX_LOCALS, "local variables");
        return new Variable(name, visible.size() + pending);
    }

    Variable declareVisible(String name) {
        Variable variable = declare(name, 0);
        visible.add(variable);
        return variable;
    }

    void show(List<Variable> variables) {
        visible.addAll(variables);
    }

    /** Returns what {@link #closeBlock} needs. */
    int openBlock() {
        return visible.size();
    }

    void closeBlock(int opened) {
        visible.subList(opened, visible.size()).clear();
    }

    /** The local variable or upvalue with that name, or null if the name is global. */
    Expression.@Nullable Reference resolve(String name) {
        for (int slot = visible.size() - 1; slot >= 0; slot--) {
            Variable variable = visible.get(slot);
            if (variable.name().equals(name)) {
                variable.noteUse();
                return new Expression.Local(variable);
            }
        }
        Expression.Reference outside = outer == null ? null : outer.resolve(name);
        return outside == null ? null : capture(outside.variable());
    }

    void requireAtMost(int count, int limit, String things) {
        if (count > limit) {
            String function = outer == null ? "main function" : "function at line " + line;
            throw tokens.limitError(function + " has more than " + limit + " " + things);
        }
    }

    private Expression.Upvalue capture(Variable variable) {
        variable.noteCapture();
        if (!upvalues.contains(variable)) {
            requireAtMost(upvalues.size() + 1, MAX_UPVALUES, "upvalues");
            upvalues.add(variable);
        }
        return new Expression.Upvalue(variable, upvalues.indexOf(variable));
    }
}
