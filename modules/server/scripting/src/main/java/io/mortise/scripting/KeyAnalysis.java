package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.lua.syntax.Expression;
import io.mortise.lua.syntax.Expression.Call;
import io.mortise.lua.syntax.Expression.Constant;
import io.mortise.lua.syntax.Expression.Function;
import io.mortise.lua.syntax.Expression.Global;
import io.mortise.lua.syntax.Expression.Index;
import io.mortise.lua.syntax.Expression.Reference;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.Statement;
import io.mortise.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds every {@code redis.call} of a script, and which of its arguments come from {@code KEYS}.
 *
 * <p>The globals are read-only, so a script can run a command only through {@code redis}, {@code _G} or code that it
 * loads. The analysis gives up if the script mentions one of the last two, or does anything with {@code redis.call} but
 * call it, or anything with {@code KEYS} but read it. A local variable that never changes stands for its value.
 *
 * <p>A variable holds a key if everything that is assigned to it anywhere is one. A parameter is assigned the arguments
 * of its function's calls, unless the function is used as a value, and so may be called from anywhere.
 */
final class KeyAnalysis {
    private static final Set<String> GUARDED_GLOBALS = Set.of("KEYS", "redis", "_G", "load", "loadstring");

    /** Stands for a value of which nothing is known. */
    private static final Expression UNKNOWN = new Expression.Varargs();

    private final Map<Variable, Expression> aliases = new HashMap<>();
    private final Map<Variable, List<Expression>> assigned = new HashMap<>();
    private final Set<Variable> nonKeys = new HashSet<>();
    private final List<Call> commandCalls = new ArrayList<>();
    private boolean gaveUp;

    private KeyAnalysis() {}

    /** Returns null if the script may run commands in other ways, or change its {@code KEYS}. */
    static @Nullable List<CommandUse> commandUsesOf(FunctionBody script) {
        KeyAnalysis analysis = new KeyAnalysis();
        script.statements().forEach(analysis::visit);
        if (analysis.gaveUp) {
            return null;
        }
        analysis.findNonKeys();
        return analysis.commandCalls.stream().map(analysis::describe).distinct().toList();
    }

    // The walk

    private void visit(Statement statement) {
        if (statement instanceof Statement.Declaration declaration) {
            declare(declaration.variables(), declaration.values());
        } else if (statement instanceof Statement.FunctionDeclaration declaration) {
            declare(List.of(declaration.variable()), List.of(declaration.function()));
        } else if (statement instanceof Statement.Assignment assignment) {
            visitAssignment(assignment);
        } else if (statement instanceof Statement.CallStatement call) {
            visit(call.call());
        } else if (statement instanceof Statement.Return result) {
            visit(result.values(), List.of());
        } else if (statement instanceof Statement.Block block) {
            visit(List.of(), block.body());
        } else if (statement instanceof Statement.If choice) {
            choice.branches().forEach(branch -> visit(List.of(branch.condition()), branch.body()));
            visit(List.of(), choice.otherwise());
        } else if (statement instanceof Statement.While loop) {
            visit(List.of(loop.condition()), loop.body());
        } else if (statement instanceof Statement.Repeat loop) {
            visit(List.of(), loop.body());
            visit(loop.condition());
        } else if (statement instanceof Statement.NumericFor loop) {
            assign(loop.variable(), UNKNOWN);
            visit(loop.values(), loop.body());
        } else if (statement instanceof Statement.GenericFor loop) {
            visitGenericFor(loop);
        }
    }

    private void visit(List<Expression> expressions, List<Statement> statements) {
        expressions.forEach(this::visit);
        statements.forEach(this::visit);
    }

    private void declare(List<Variable> variables, List<Expression> values) {
        for (int index = 0; index < variables.size(); index++) {
            assign(variables.get(index), valueAt(values, index));
        }
        for (int index = 0; index < values.size(); index++) {
            Expression source = values.get(index).withoutParentheses();
            Expression value = resolve(source);
            boolean isAlias = index < variables.size()
                    && !variables.get(index).isReassigned()
                    && (value instanceof Global
                            || value instanceof Constant
                            || value instanceof Function
                            || isRedisCall(value));
            if (!isAlias) {
                visit(source);
            } else {
                aliases.put(variables.get(index), value);
                visit(
                        List.of(),
                        source instanceof Function function ? function.body().statements() : List.of());
                noteArg(source);
            }
        }
    }

    private void visitAssignment(Statement.Assignment assignment) {
        for (int index = 0; index < assignment.targets().size(); index++) {
            Expression target = assignment.targets().get(index);
            if (target instanceof Reference reference) {
                assign(reference.variable(), valueAt(assignment.values(), index));
            } else if (target instanceof Index field) {
                visit(List.of(field.left(), field.key()), List.of());
            }
        }
        visit(assignment.values(), List.of());
    }

    private void visitGenericFor(Statement.GenericFor loop) {
        boolean isOverKeys = loop.values().size() == 1
                && (callsWithKeys(loop.values().get(0), "ipairs")
                        || callsWithKeys(loop.values().get(0), "pairs"))
                && ((Call) loop.values().get(0)).arguments().size() == 1;
        for (int index = 0; index < loop.variables().size(); index++) {
            if (!isOverKeys || index != 1) {
                assign(loop.variables().get(index), UNKNOWN);
            }
        }
        visit(isOverKeys ? List.of() : loop.values(), loop.body());
    }

    /** Visits an expression that is used as a value, which the analysis does not follow any further. */
    private void visit(Expression expression) {
        for (Expression next = expression; next != null; ) {
            next = visitAllButLeft(next.withoutParentheses());
        }
    }

    /** Returns the operand that is still to be visited, so that a long chain needs no recursion. */
    private @Nullable Expression visitAllButLeft(Expression expression) {
        Expression value = resolve(expression);
        if (isRedisCall(value) || (value instanceof Global global && GUARDED_GLOBALS.contains(global.name()))) {
            gaveUp = true;
        } else if (value instanceof Function function) {
            function.body().parameters().forEach(parameter -> assign(parameter, UNKNOWN));
            noteArg(expression);
            visit(List.of(), expression instanceof Function ? function.body().statements() : List.of());
        } else if (value instanceof Call call) {
            return visitCall(call);
        } else if (value instanceof Index index) {
            visit(index.key());
            boolean isKnown = isGlobal(index.left(), "KEYS")
                    || (isGlobal(index.left(), "redis") && resolve(index.key()) instanceof Constant);
            return isKnown ? null : index.left();
        } else if (value instanceof Expression.Binary binary) {
            visit(binary.right());
            return binary.left();
        } else if (value instanceof Expression.Concatenation concatenation) {
            visit(concatenation.parts(), List.of());
        } else if (value instanceof Expression.Table table) {
            table.fields()
                    .forEach(field ->
                            visit(List.of(Objects.requireNonNullElse(field.key(), UNKNOWN), field.value()), List.of()));
        } else if (value instanceof Expression.Length length) {
            return isGlobal(length.operand(), "KEYS") ? null : length.operand();
        } else if (value instanceof Expression.Not not) {
            return not.operand();
        } else if (value instanceof Expression.Negation negation) {
            return negation.operand();
        }
        return null;
    }

    private @Nullable Expression visitCall(Call call) {
        List<Expression> arguments = call.arguments();
        visit(callsWithKeys(call, "unpack") ? arguments.subList(1, arguments.size()) : arguments, List.of());
        if (call.method() == null && isRedisCall(resolve(call.left()))) {
            commandCalls.add(call);
            return null;
        }
        if (call.method() == null
                && call.left() instanceof Reference
                && resolve(call.left()) instanceof Function function) {
            List<Variable> parameters = function.body().parameters();
            for (int index = 0; index < parameters.size(); index++) {
                assign(parameters.get(index), valueAt(arguments, index));
            }
            return null;
        }
        return call.left();
    }

    private void noteArg(Expression source) {
        if (source instanceof Function function && function.body().arg() != null) {
            assign(function.body().arg(), UNKNOWN);
        }
    }

    private void assign(Variable variable, Expression value) {
        assigned.computeIfAbsent(variable, unused -> new ArrayList<>()).add(value);
    }

    /** The expression that gives a list's value at an index. */
    private static Expression valueAt(List<Expression> values, int index) {
        if (index < values.size()) {
            return values.get(index);
        }
        Expression last = values.isEmpty() ? null : values.get(values.size() - 1);
        return last != null && last.isMultiple() ? last : new Constant(null);
    }

    // What an expression is

    private Expression resolve(Expression expression) {
        Expression value = expression.withoutParentheses();
        return value instanceof Reference reference ? aliases.getOrDefault(reference.variable(), value) : value;
    }

    private boolean isGlobal(Expression expression, String name) {
        return resolve(expression) instanceof Global global && global.name().equals(name);
    }

    private boolean isRedisCall(Expression value) {
        return value instanceof Index index
                && isGlobal(index.left(), "redis")
                && resolve(index.key()) instanceof Constant name
                && ("call".equals(name.value()) || "pcall".equals(name.value()));
    }

    private boolean callsWithKeys(Expression value, String function) {
        return value instanceof Call call
                && call.method() == null
                && isGlobal(call.left(), function)
                && !call.arguments().isEmpty()
                && isGlobal(call.arguments().get(0), "KEYS");
    }

    private boolean isKey(Expression expression) {
        Expression value = expression.withoutParentheses();
        if (value instanceof Reference reference) {
            return !nonKeys.contains(reference.variable());
        }
        return (value instanceof Index index && isGlobal(index.left(), "KEYS"))
                || (value instanceof Constant constant && constant.value() == null)
                || callsWithKeys(value, "unpack");
    }

    /** Starts with the variables that are assigned something else than a key, and follows where those are copied to. */
    private void findNonKeys() {
        Map<Variable, List<Variable>> copies = new HashMap<>();
        Deque<Variable> pending = new ArrayDeque<>();
        assigned.forEach((variable, values) -> values.forEach(value -> {
            if (value.withoutParentheses() instanceof Reference source) {
                copies.computeIfAbsent(source.variable(), unused -> new ArrayList<>())
                        .add(variable);
            } else if (!isKey(value)) {
                pending.add(variable);
            }
        }));
        while (!pending.isEmpty()) {
            Variable variable = pending.pop();
            if (nonKeys.add(variable)) {
                pending.addAll(copies.getOrDefault(variable, List.of()));
            }
        }
    }

    private CommandUse describe(Call call) {
        List<CommandUse.Argument> arguments = call.arguments().stream()
                .map(argument -> new CommandUse.Argument(constantIn(argument), isKey(argument)))
                .toList();
        int last = arguments.size() - 1;
        return last >= 0 && call.arguments().get(last).isMultiple()
                ? new CommandUse(List.copyOf(arguments.subList(0, last)), arguments.get(last))
                : new CommandUse(arguments, null);
    }

    private @Nullable Bytes constantIn(Expression argument) {
        Object value = resolve(argument) instanceof Constant constant ? constant.value() : null;
        if (value instanceof Double number) {
            return RedisApi.toArgument(number);
        }
        return value instanceof String text ? Bytes.wrap(text.getBytes(ISO_8859_1)) : null;
    }
}
