package io.mortise.lua.compiler;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.bytecode.Origin;
import io.mortise.lua.runtime.Prototype;
import io.mortise.lua.syntax.Expression;
import io.mortise.lua.syntax.Expression.Binary;
import io.mortise.lua.syntax.Expression.Call;
import io.mortise.lua.syntax.Expression.Chained;
import io.mortise.lua.syntax.Expression.Concatenation;
import io.mortise.lua.syntax.Expression.Constant;
import io.mortise.lua.syntax.Expression.Field;
import io.mortise.lua.syntax.Expression.Global;
import io.mortise.lua.syntax.Expression.Index;
import io.mortise.lua.syntax.Expression.Local;
import io.mortise.lua.syntax.Expression.Method;
import io.mortise.lua.syntax.Expression.Upvalue;
import io.mortise.lua.syntax.FunctionBody;
import io.mortise.lua.syntax.Operator;
import io.mortise.lua.syntax.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions of one function. To <em>push</em> a value is to put it into the first free register. */
final class ExpressionCompiler {
    /** A table constructor stores its items in groups of this size. */
    private static final int ITEMS_PER_GROUP = 50;

    private final CodeBuilder code;
    private final Function<FunctionBody, Prototype> innerFunctions;

    ExpressionCompiler(CodeBuilder code, Function<FunctionBody, Prototype> innerFunctions) {
        this.code = code;
        this.innerFunctions = innerFunctions;
    }

    /** Pushes one value, and returns its register. */
    int push(Expression value) {
        int target = code.top();
        Expression expression = value.withoutParentheses();
        if (expression.isMultiple()) {
            pushResults(expression, 1);
        } else if (expression instanceof Chained chain) {
            pushChain(chain, 1);
        } else if (expression instanceof Concatenation concatenation) {
            pushConcatenation(concatenation);
        } else if (expression instanceof Expression.Table table) {
            pushTable(table.fields());
        } else if (expression instanceof Expression.Not not) {
            code.emit(Opcode.NOT, target, operand(not.operand()), 0);
        } else if (expression instanceof Expression.Negation negation) {
            unary(Opcode.NEGATE, negation.operand(), negation.line());
        } else if (expression instanceof Expression.Length length) {
            unary(Opcode.LENGTH, length.operand(), length.line());
        } else {
            load(expression, target);
        }
        code.setTop(target + 1);
        return target;
    }

    /** Pushes a list of values, and returns their count or {@link Instruction#MULTIPLE}. */
    int pushAll(List<Expression> values) {
        for (int index = 0; index < values.size(); index++) {
            if (index == values.size() - 1 && values.get(index).isMultiple()) {
                pushResults(values.get(index), Instruction.MULTIPLE);
                return Instruction.MULTIPLE;
            }
            push(values.get(index));
        }
        return values.size();
    }

    /** Pushes a list of values, cut or filled with nil to that count. */
    void pushExactly(List<Expression> values, int count) {
        int end = code.top() + count;
        for (int index = 0; index < values.size(); index++) {
            if (index == values.size() - 1 && values.get(index).isMultiple()) {
                pushResults(values.get(index), Math.max(0, count - index));
            } else {
                push(values.get(index));
            }
        }
        while (code.top() < end) {
            push(new Constant(null));
        }
        code.setTop(end);
    }

    /** Pushes that many of the values of a call or of {@code ...}. */
    void pushResults(Expression multiple, int count) {
        int target = code.top();
        if (multiple instanceof Call call) {
            pushChain(call, count);
        } else {
            code.emit(Opcode.VARARGS, target, 0, count);
        }
        code.setTop(count == Instruction.MULTIPLE ? target : target + count);
    }

    /** Compiles a call whose results the function returns. */
    void tailCall(Call call) {
        call(call, call.left(), code.top(), Opcode.TAIL_CALL, Instruction.MULTIPLE);
    }

    /** The register that holds the value: a variable's own, or else a pushed one. */
    int operand(Expression value) {
        return value.withoutParentheses() instanceof Local local
                        && !local.variable().isShared()
                ? local.variable().slot()
                : push(value);
    }

    /**
     * Like {@link #operand}, but a shared variable is read only by {@link #finishOperand}. So in {@code x + f()} the sum
     * sees what {@code f} assigns to the local {@code x}, as in C Lua.
     */
    int beginOperand(Expression value) {
        return isSharedLocal(value) ? code.reserve() : operand(value);
    }

    void finishOperand(Expression value, int register) {
        if (isSharedLocal(value)) {
            load(value.withoutParentheses(), register);
        }
    }

    /** Compiles a condition. Returns the jumps that are taken if its truth equals the sense. */
    List<Integer> jumpIf(Expression value, boolean sense) {
        Expression condition = value.withoutParentheses();
        if (condition instanceof Expression.Not not) {
            return jumpIf(not.operand(), !sense);
        }
        if (condition instanceof Constant constant) {
            return constant.isTrue() == sense ? List.of(code.jump()) : List.of();
        }
        if (condition instanceof Binary logical && logical.operator().isLogical()) {
            return jumpIfLogical(logical, sense);
        }
        int top = code.top();
        int jump = condition instanceof Binary binary && binary.operator().isComparison()
                ? compare(binary, binary.left(), top, sense)
                : code.jumpIf(operand(condition), sense);
        code.setTop(top);
        return List.of(jump);
    }

    /** The string of a key such as that of {@code a.b}, or null. */
    static @Nullable String fieldName(Expression key) {
        return key instanceof Constant constant && constant.value() instanceof String name ? name : null;
    }

    static @Nullable Origin originOf(Expression value) {
        Expression expression = value.withoutParentheses();
        if (expression instanceof Expression.Reference reference) {
            return new Origin(
                    reference instanceof Local ? "local" : "upvalue",
                    reference.variable().name());
        }
        if (expression instanceof Index index) {
            return new Origin("field", Objects.requireNonNullElse(fieldName(index.key()), "?"));
        }
        return expression instanceof Global global ? new Origin("global", global.name()) : null;
    }

    /** Loads a value that takes one instruction and no other register. */
    private void load(Expression expression, int target) {
        if (expression instanceof Constant constant) {
            code.emit(Opcode.CONSTANT, target, 0, code.constant(constant.value()));
        } else if (expression instanceof Local local) {
            Variable variable = local.variable();
            code.emit(variable.isShared() ? Opcode.GET_CELL : Opcode.MOVE, target, variable.slot(), 0);
        } else if (expression instanceof Upvalue upvalue) {
            code.emit(
                    upvalue.variable().isShared() ? Opcode.GET_UPVALUE_CELL : Opcode.GET_UPVALUE,
                    target,
                    upvalue.index(),
                    0);
        } else if (expression instanceof Global global) {
            code.emit(Instruction.of(Opcode.GET_GLOBAL, target, 0, code.constant(global.name())), global.line());
        } else {
            Prototype function = innerFunctions.apply(((Expression.Function) expression).body());
            code.emit(Opcode.CLOSURE, target, 0, code.addFunction(function));
        }
    }

    private void unary(int opcode, Expression operand, int line) {
        int target = code.top();
        code.emit(Instruction.of(opcode, target, operand(operand), 0), line, originOf(operand));
    }

    private void pushConcatenation(Concatenation concatenation) {
        int first = code.top();
        concatenation.parts().forEach(this::push);
        code.emit(
                Instruction.of(Opcode.CONCAT, first, first, code.top() - 1),
                concatenation.line(),
                concatenation.parts().stream().map(ExpressionCompiler::originOf).toArray(Origin[]::new));
    }

    // Chains. Each link gets its left side as an expression that is still to be compiled, or as null if the link before
    // it has left that value in the target register.

    private void pushChain(Chained last, int results) {
        int target = code.top();
        if (last instanceof Binary or
                && or.operator() == Operator.OR
                && or.left() instanceof Binary and
                && and.operator() == Operator.AND) {
            pushChoice(and.left(), and.right(), or.right());
            return;
        }
        Deque<Chained> links = new ArrayDeque<>();
        Expression left = last;
        for (; left instanceof Chained link; left = link.left()) {
            links.push(link);
        }
        for (Expression pending = left; !links.isEmpty(); pending = null) {
            Chained link = links.pop();
            if (link instanceof Call call) {
                call(call, pending, target, Opcode.CALL, links.isEmpty() ? results : 1);
            } else if (link instanceof Index index) {
                index(index, pending, target);
            } else {
                binary((Binary) link, pending, target);
            }
            code.setTop(target + 1);
        }
    }

    private void call(Call call, @Nullable Expression left, int target, int opcode, int results) {
        Method method = call.method();
        Origin origin = originOf(call.left());
        if (method != null) {
            int object = left == null ? target : operand(left);
            code.emit(
                    Instruction.of(Opcode.GET_METHOD, target, object, code.constant(method.name())),
                    method.line(),
                    origin);
            code.setTop(target + 2);
            origin = new Origin(Origin.METHOD, method.name());
        } else if (left != null) {
            push(left);
        }
        int count = pushAll(call.arguments()) == Instruction.MULTIPLE ? Instruction.MULTIPLE : code.top() - target - 1;
        code.emit(Instruction.of(opcode, target, count, results), call.line(), origin);
    }

    private void index(Index index, @Nullable Expression left, int target) {
        int table = beginLeft(left, target);
        String name = fieldName(index.key());
        Double number = numberIn(index.key());
        long instruction;
        if (name != null) {
            instruction = Instruction.of(Opcode.GET_FIELD, target, table, code.constant(name));
        } else if (number != null && number >= 1 && number == number.intValue()) {
            instruction = Instruction.of(Opcode.GET_ELEMENT, target, table, number.intValue());
        } else {
            instruction = Instruction.of(Opcode.GET_INDEX, target, table, operand(index.key()));
        }
        finishLeft(left, table);
        code.emit(instruction, index.line(), originOf(index.left()));
    }

    private void binary(Binary binary, @Nullable Expression left, int target) {
        if (binary.operator().isArithmetic()) {
            arithmetic(binary, left, target);
        } else if (binary.operator().isComparison()) {
            int ifTrue = compare(binary, left, target, true);
            load(new Constant(false), target);
            int end = code.jump();
            code.jumpHere(ifTrue);
            load(new Constant(true), target);
            code.jumpHere(end);
        } else {
            pushUnless(left == null ? target : push(left), binary.operator() == Operator.OR, binary.right());
        }
    }

    private void arithmetic(Binary binary, @Nullable Expression left, int target) {
        boolean leftIsNumber = left != null && numberIn(left) != null;
        int first = leftIsNumber ? code.reserve() : beginLeft(left, target);
        Double number = numberIn(binary.right());
        int second = number != null ? code.constant(number) : operand(binary.right());
        if (leftIsNumber) {
            load(binary.left(), first); // This order decides which of 0 and -0 comes first.
        }
        finishLeft(left, first);
        int opcode = (number != null ? Opcode.ADD_CONSTANT : Opcode.ADD)
                + binary.operator().ordinal()
                - Operator.ADD.ordinal();
        code.emit(
                Instruction.of(opcode, target, first, second),
                binary.line(),
                originOf(binary.left()),
                originOf(binary.right()));
    }

    /** Returns the jump that is taken if the comparison's outcome equals the sense. */
    private int compare(Binary comparison, @Nullable Expression left, int target, boolean sense) {
        Operator operator = comparison.operator();
        boolean isEquality = operator == Operator.EQUAL || operator == Operator.NOT_EQUAL;
        int first = beginLeft(left, target);
        int constant = comparison.right() instanceof Constant right && (isEquality || right.value() instanceof Double)
                ? code.constant(right.value())
                : Integer.MAX_VALUE;
        long instruction = constant <= Instruction.MAX_B
                ? compareWithConstant(operator, first, constant)
                : compareRegisters(operator, first, operand(comparison.right()));
        finishLeft(left, first);
        return code.emit(
                Instruction.withSense(instruction, sense != (operator == Operator.NOT_EQUAL)), comparison.line());
    }

    private static long compareWithConstant(Operator operator, int register, int constant) {
        int opcode = switch (operator) {
            case LESS -> Opcode.LESS_CONSTANT;
            case LESS_EQUAL -> Opcode.LESS_EQUAL_CONSTANT;
            case GREATER -> Opcode.GREATER_CONSTANT;
            case GREATER_EQUAL -> Opcode.GREATER_EQUAL_CONSTANT;
            default -> Opcode.EQUAL_CONSTANT;
        };
        return Instruction.of(opcode, register, constant, 0);
    }

    private static long compareRegisters(Operator operator, int left, int right) {
        return switch (operator) {
            case LESS -> Instruction.of(Opcode.LESS, left, right, 0);
            case LESS_EQUAL -> Instruction.of(Opcode.LESS_EQUAL, left, right, 0);
            case GREATER -> Instruction.of(Opcode.LESS, right, left, 0);
            case GREATER_EQUAL -> Instruction.of(Opcode.LESS_EQUAL, right, left, 0);
            default -> Instruction.of(Opcode.EQUAL, left, right, 0);
        };
    }

    private int beginLeft(@Nullable Expression left, int target) {
        return left == null ? target : beginOperand(left);
    }

    private void finishLeft(@Nullable Expression left, int register) {
        if (left != null) {
            finishOperand(left, register);
        }
    }

    // Logical operators

    /** The idiom {@code condition and first or second}, in which the condition's own value is never needed. */
    private void pushChoice(Expression condition, Expression first, Expression second) {
        List<Integer> ifFalse = jumpIf(condition, false);
        int target = push(first);
        int end = code.jumpIf(target, true);
        code.jumpHere(ifFalse);
        code.setTop(target);
        push(second);
        code.jumpHere(end);
    }

    /** Replaces the last pushed value with another, unless its truth equals the sense. */
    private void pushUnless(int target, boolean sense, Expression other) {
        int end = code.jumpIf(target, sense);
        code.setTop(target);
        push(other);
        code.jumpHere(end);
    }

    private List<Integer> jumpIfLogical(Binary logical, boolean sense) {
        Deque<Expression> operands = new ArrayDeque<>();
        Expression left = logical;
        for (; left instanceof Binary link && link.operator() == logical.operator(); left = link.left()) {
            operands.push(link.right());
        }
        operands.push(left);
        boolean decisive = logical.operator() == Operator.OR;
        List<Integer> decided = new ArrayList<>();
        while (operands.size() > 1) {
            decided.addAll(jumpIf(operands.pop(), decisive));
        }
        List<Integer> last = jumpIf(operands.pop(), sense);
        if (sense == decisive) {
            decided.addAll(last);
            return decided;
        }
        code.jumpHere(decided);
        return last;
    }

    // Table constructors

    private void pushTable(List<Field> fields) {
        int table = code.reserve();
        Field last = fields.isEmpty() ? null : fields.get(fields.size() - 1);
        Expression openEnd = last != null && last.key() == null && last.value().isMultiple() ? last.value() : null;
        List<Field> fixed = openEnd == null ? fields : fields.subList(0, fields.size() - 1);
        emitNewTable(table, fixed);
        int stored = 0;
        for (Field field : fixed) {
            if (code.top() - table > ITEMS_PER_GROUP) {
                stored += storeItems(table, stored);
            }
            if (field.key() == null) {
                push(field.value());
            } else {
                storeField(table, field.key(), field);
            }
        }
        if (openEnd != null) {
            stored += code.top() - table > ITEMS_PER_GROUP ? storeItems(table, stored) : 0;
            pushResults(openEnd, Instruction.MULTIPLE);
            code.emit(Opcode.SET_LIST, table, Instruction.MULTIPLE, stored);
        } else if (code.top() > table + 1) {
            storeItems(table, stored);
        }
    }

    /** As in C Lua, the number of items is rounded up to four significant bits. That decides {@code #} if some are nil. */
    private void emitNewTable(int table, List<Field> fields) {
        int items = 0;
        for (Field field : fields) {
            items += field.key() == null ? 1 : 0;
        }
        int keyed = fields.size() - items;
        int dropped = Math.max(0, Integer.SIZE - Integer.numberOfLeadingZeros(items) - 4);
        int rounded = (items + (1 << dropped) - 1) >> dropped << dropped;
        int hashBits = keyed == 0 ? 0 : 1 + Integer.SIZE - Integer.numberOfLeadingZeros(keyed - 1);
        code.emit(Opcode.NEW_TABLE, table, hashBits, rounded);
    }

    private int storeItems(int table, int stored) {
        int count = code.top() - table - 1;
        code.emit(Opcode.SET_LIST, table, count, stored);
        code.setTop(table + 1);
        return count;
    }

    private void storeField(int table, Expression key, Field field) {
        int top = code.top();
        String name = fieldName(key);
        int keyOperand = name != null ? code.constant(name) : beginOperand(key);
        int value = operand(field.value());
        finishOperand(key, keyOperand);
        code.emit(
                Instruction.of(name != null ? Opcode.SET_FIELD : Opcode.SET_INDEX, value, table, keyOperand),
                field.line());
        code.setTop(top);
    }

    private static boolean isSharedLocal(Expression value) {
        return value.withoutParentheses() instanceof Local local
                && local.variable().isShared();
    }

    private static @Nullable Double numberIn(Expression expression) {
        return expression instanceof Constant constant && constant.value() instanceof Double number ? number : null;
    }
}
