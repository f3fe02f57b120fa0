package io.mortise.lua.syntax;

import java.util.List;

/** A statement. Its line, where it has one, is the line that an error in it reports. */
public sealed interface Statement {
    record Declaration(List<Variable> variables, List<Expression> values) implements Statement {}

    /** {@code local function}, whose body can see the variable. */
    record FunctionDeclaration(Variable variable, Expression.Function function) implements Statement {}

    record Assignment(List<Expression> targets, List<Expression> values, int line) implements Statement {}

    record CallStatement(Expression.Call call) implements Statement {}

    record Block(List<Statement> body) implements Statement {}

    record While(Expression condition, List<Statement> body) implements Statement {}

    /** The condition can see the body's variables. */
    record Repeat(List<Statement> body, Expression condition) implements Statement {}

    record If(List<Branch> branches, List<Statement> otherwise) implements Statement {}

    record Branch(Expression condition, List<Statement> body) {}

    /** The values are the start, the limit and the step. They take the three slots before the variable's. */
    record NumericFor(Variable variable, List<Expression> values, List<Statement> body, int line)
            implements Statement {}

    /** The iterator, its state and its control value take the three slots before the first variable's. */
    record GenericFor(List<Variable> variables, List<Expression> values, List<Statement> body, int line)
            implements Statement {}

    record Return(List<Expression> values) implements Statement {}

    record Break() implements Statement {}
}
