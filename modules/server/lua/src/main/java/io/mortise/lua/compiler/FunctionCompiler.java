package io.mortise.lua.compiler;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.bytecode.Origin;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.Prototype;
import io.mortise.lua.syntax.Expression;
import io.mortise.lua.syntax.Expression.Global;
import io.mortise.lua.syntax.Expression.Index;
import io.mortise.lua.syntax.Expression.Local;
import io.mortise.lua.syntax.Expression.Upvalue;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.Statement;
import io.mortise.lua.syntax.SyntaxException;
import io.mortise.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiles one function's statements. Between statements, the only registers in use are the variables'. */
public final class FunctionCompiler {
    private static final Origin ITERATOR = new Origin("local", "(for generator)");

    private final FunctionBody function;
    private final Supplier<CodeBuilder> builders;
    private final CodeBuilder code;
    private final ExpressionCompiler expressions;

    /** The jumps of the {@code break} statements in the innermost loop. */
    private List<Integer> breaks = new ArrayList<>();

    private FunctionCompiler(FunctionBody function, Supplier<CodeBuilder> builders) {
        this.function = function;
        this.builders = builders;
        this.code = builders.get();
        this.expressions = new ExpressionCompiler(code, this::compileInner);
    }

    /**
     * Compiles a parsed chunk. Throws a {@link SyntaxException} if an expression needs too many registers.
     *
     * @param knownKeys the keys of the tables that the code will meet, such as libraries. A field is found fastest by the
     *     very object that is its key.
     */
    public static Prototype compile(FunctionBody chunk, String chunkName, Map<String, LuaString> knownKeys) {
        Map<String, LuaString> own = new HashMap<>();
        Function<String, LuaString> strings =
                text -> knownKeys.containsKey(text) ? knownKeys.get(text) : own.computeIfAbsent(text, LuaString::of);
        return new FunctionCompiler(chunk, () -> new CodeBuilder(chunkName, strings)).compile(new int[0]);
    }

    private Prototype compile(int[] captures) {
        code.setTop(function.parameters().size());
        moveIntoCells(function.parameters());
        Variable arg = function.arg();
        if (arg != null) {
            if (function.fillsArg()) {
                code.emit(Opcode.VARARGS_TABLE, code.reserve(), 0, 0);
            } else {
                expressions.pushExactly(List.of(), 1);
            }
            moveIntoCells(List.of(arg));
        }
        block(function.statements());
        code.emit(Opcode.RETURN, 0, 0, 0);
        return code.build(function, captures);
    }

    private Prototype compileInner(FunctionBody inner) {
        int[] captures = new int[inner.upvalues().size()];
        for (int index = 0; index < captures.length; index++) {
            Variable variable = inner.upvalues().get(index);
            int upvalue = function.upvalues().indexOf(variable);
            captures[index] = upvalue >= 0 ? ~upvalue : variable.slot();
        }
        return new FunctionCompiler(inner, builders).compile(captures);
    }

    private void block(List<Statement> statements) {
        int top = code.top();
        statements.forEach(this::statement);
        code.setTop(top);
    }

    private void statement(Statement statement) {
        int top = code.top();
        if (statement instanceof Statement.Declaration declaration) {
            expressions.pushExactly(
                    declaration.values(), declaration.variables().size());
            moveIntoCells(declaration.variables());
            top += declaration.variables().size();
        } else if (statement instanceof Statement.FunctionDeclaration declaration) {
            declareFunction(declaration);
            top++;
        } else if (statement instanceof Statement.Assignment assignment) {
            assign(assignment);
        } else if (statement instanceof Statement.CallStatement call) {
            expressions.pushResults(call.call(), 0);
        } else if (statement instanceof Statement.If choice) {
            choose(choice);
        } else if (statement instanceof Statement.Return result) {
            returnValues(result.values());
        } else if (statement instanceof Statement.Block block) {
            block(block.body());
        } else if (statement instanceof Statement.Break) {
            breaks.add(code.jump());
        } else {
            loop(statement);
        }
        code.setTop(top);
    }

    private void moveIntoCells(List<Variable> variables) {
        for (Variable variable : variables) {
            if (variable.isShared()) {
                code.emit(Opcode.NEW_CELL, variable.slot(), 0, 0);
            }
        }
    }

    private void declareFunction(Statement.FunctionDeclaration declaration) {
        Variable variable = declaration.variable();
        if (variable.isShared()) {
            expressions.pushExactly(List.of(), 1);
            moveIntoCells(List.of(variable));
            code.emit(Opcode.SET_CELL, expressions.push(declaration.function()), variable.slot(), 0);
        } else {
            expressions.push(declaration.function());
        }
    }

    private void choose(Statement.If choice) {
        List<Integer> ends = new ArrayList<>();
        int remaining = choice.branches().size();
        for (Statement.Branch branch : choice.branches()) {
            List<Integer> ifFalse = expressions.jumpIf(branch.condition(), false);
            block(branch.body());
            if (--remaining > 0 || !choice.otherwise().isEmpty()) {
                ends.add(code.jump());
            }
            code.jumpHere(ifFalse);
        }
        block(choice.otherwise());
        code.jumpHere(ends);
    }

    private void returnValues(List<Expression> values) {
        int first = code.top();
        Expression only = values.size() == 1 ? values.get(0) : null;
        if (only instanceof Expression.Call call) {
            expressions.tailCall(call);
            code.emit(Opcode.RETURN, first, Instruction.MULTIPLE, 0);
        } else if (only != null && !only.isMultiple()) {
            code.emit(Opcode.RETURN, expressions.operand(only), 1, 0);
        } else {
            code.emit(Opcode.RETURN, first, expressions.pushAll(values), 0);
        }
    }

    // Loops

    private void loop(Statement loop) {
        List<Integer> outerBreaks = breaks;
        breaks = new ArrayList<>();
        if (loop instanceof Statement.While whileLoop) {
            int start = code.label();
            breaks.addAll(expressions.jumpIf(whileLoop.condition(), false));
            block(whileLoop.body());
            code.emit(Opcode.LOOP, 0, 0, start);
        } else if (loop instanceof Statement.Repeat repeat) {
            int start = code.label();
            repeat.body().forEach(this::statement);
            breaks.addAll(expressions.jumpIf(repeat.condition(), true));
            code.emit(Opcode.LOOP, 0, 0, start);
        } else if (loop instanceof Statement.NumericFor numeric) {
            numericFor(numeric);
        } else {
            genericFor((Statement.GenericFor) loop);
        }
        code.jumpHere(breaks);
        breaks = outerBreaks;
    }

    private void numericFor(Statement.NumericFor loop) {
        int state = code.top();
        loop.values().forEach(expressions::push);
        int prepare = code.emit(Instruction.of(Opcode.FOR_PREPARE, state, 0, 0), loop.line());
        int start = forBody(List.of(loop.variable()), loop.body());
        code.jumpHere(prepare);
        code.emit(Instruction.of(Opcode.FOR_LOOP, state, 0, start), loop.line());
    }

    private void genericFor(Statement.GenericFor loop) {
        int state = code.top();
        expressions.pushExactly(loop.values(), 3);
        int entry = code.jump();
        int start = forBody(loop.variables(), loop.body());
        code.jumpHere(entry);
        code.setTop(state + 6); // The iterator is called with a copy of the three.
        code.emit(Instruction.of(Opcode.ITERATE, state, loop.variables().size(), start), loop.line(), ITERATOR);
    }

    private int forBody(List<Variable> variables, List<Statement> body) {
        int start = code.label();
        code.setTop(code.top() + variables.size());
        moveIntoCells(variables);
        block(body);
        return start;
    }

    // Assignments

    /** Evaluates the targets' tables and keys, then the values, and then stores those from right to left. */
    private void assign(Statement.Assignment assignment) {
        List<Expression> targets = assignment.targets();
        List<Expression> values = assignment.values();
        if (targets.size() == 1 && values.size() == 1) {
            assignOne(targets.get(0), values.get(0), assignment.line());
            return;
        }
        List<Place> places = new ArrayList<>();
        for (int index = 0; index < targets.size(); index++) {
            places.add(prepare(targets.get(index), targets.subList(index + 1, targets.size())));
        }
        int first = code.top();
        expressions.pushExactly(values, targets.size());
        for (int index = targets.size() - 1; index >= 0; index--) {
            store(places.get(index), first + index, assignment.line());
        }
    }

    private void assignOne(Expression target, Expression value, int line) {
        if (target instanceof Local local && !local.variable().isShared()) {
            code.moveResult(expressions.push(value), local.variable().slot());
        } else {
            store(prepare(target, List.of()), expressions.operand(value), line);
        }
    }

    private Place prepare(Expression target, List<Expression> storedEarlier) {
        if (!(target instanceof Index index)) {
            return new Place(target, 0, 0, List.of());
        }
        int table = beginOperand(index.left(), storedEarlier);
        String name = ExpressionCompiler.fieldName(index.key());
        int key = name != null ? code.constant(name) : beginOperand(index.key(), storedEarlier);
        return new Place(target, table, key, storedEarlier);
    }

    /** In {@code t[i], i = 1, 2} the variable {@code i} is stored first, so the key has to be a copy of it. */
    private int beginOperand(Expression operand, List<Expression> storedEarlier) {
        return isAmong(operand, storedEarlier) ? expressions.push(operand) : expressions.beginOperand(operand);
    }

    private void finishOperand(Expression operand, int register, List<Expression> storedEarlier) {
        if (!isAmong(operand, storedEarlier)) {
            expressions.finishOperand(operand, register);
        }
    }

    private void store(Place place, int value, int line) {
        if (place.target instanceof Index index) {
            finishOperand(index.left(), place.table, place.storedEarlier);
            finishOperand(index.key(), place.key, place.storedEarlier);
            int opcode = ExpressionCompiler.fieldName(index.key()) != null ? Opcode.SET_FIELD : Opcode.SET_INDEX;
            code.emit(
                    Instruction.of(opcode, value, place.table, place.key),
                    line,
                    ExpressionCompiler.originOf(index.left()));
        } else if (place.target instanceof Global global) {
            code.emit(Instruction.of(Opcode.SET_GLOBAL, value, 0, code.constant(global.name())), line);
        } else if (place.target instanceof Upvalue upvalue) {
            code.emit(Opcode.SET_UPVALUE_CELL, value, upvalue.index(), 0);
        } else {
            Variable variable = ((Local) place.target).variable();
            if (variable.isShared()) {
                code.emit(Opcode.SET_CELL, value, variable.slot(), 0);
            } else {
                code.emit(Opcode.MOVE, variable.slot(), value, 0);
            }
        }
    }

    private static boolean isAmong(Expression operand, List<Expression> targets) {
        return operand.withoutParentheses() instanceof Local local && targets.contains(local);
    }

    /**
     * The target of an assignment. An indexed one has the registers of its table and key, or the constant of its field.
     *
     * @param storedEarlier the targets to its right
     */
    private record Place(Expression target, int table, int key, List<Expression> storedEarlier) {}
}
