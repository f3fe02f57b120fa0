package io.mortise.lua.runtime;

import static io.mortise.lua.bytecode.Instruction.MULTIPLE;
import static java.util.Objects.requireNonNull;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** Runs Lua functions. It handles calls and returns, and every instruction that the {@link FastLoop} has left. */
final class Dispatcher {
    private static final LuaString COUNT_FIELD = LuaString.of("n");

    private Dispatcher() {}

    /** Runs the frames above the given one until they have returned, or until the coroutine yields. */
    static void run(Interpreter lua, CallStack stack, @Nullable Frame bottom) {
        while (stack.frame != bottom && stack.frame instanceof LuaFrame frame) {
            long instruction = FastLoop.run(lua, stack, frame);
            int a = frame.base + Instruction.a(instruction);
            int b = Instruction.b(instruction);
            int c = Instruction.c(instruction);
            int opcode = Instruction.opcode(instruction);
            switch (opcode) {
                case Opcode.CALL -> lua.beginCall(a, count(stack, a + 1, b), c);
                case Opcode.TAIL_CALL -> tailCall(lua, stack, frame, a, count(stack, a + 1, b));
                case Opcode.RETURN -> stack.returnFrom(frame, a, count(stack, a, b));
                case Opcode.GET_GLOBAL -> stack.set(a, global(lua, frame, name(frame, c)));
                case Opcode.GET_CELL ->
                    stack.set(a, cell(stack.references[frame.base + b]).get());
                case Opcode.GET_UPVALUE_CELL ->
                    stack.set(a, cell(frame.closure.upvalues[b]).get());
                case Opcode.SET_CELL -> cell(stack.references[frame.base + b]).set(stack.get(a));
                case Opcode.SET_UPVALUE_CELL -> cell(frame.closure.upvalues[b]).set(stack.get(a));
                case Opcode.LENGTH -> stack.numbers[a] = length(lua, stack.get(frame.base + b));
                case Opcode.ITERATE -> iterate(lua, stack, frame, a, b, c);
                default -> {
                    if (Opcode.setsOnlyA(opcode)) {
                        stack.set(a, evaluate(lua, frame, opcode, stack.get(frame.base + b), b, c));
                    } else if (opcode < Opcode.JUMP) {
                        frame.next = test(lua, frame, opcode, stack.get(a), b) == Instruction.sense(instruction)
                                ? c
                                : frame.next;
                    } else {
                        execute(lua, frame, opcode, a, b, c);
                    }
                }
            }
        }
    }

    /** The result of an instruction that sets only {@code R[A]}. The operand is the value of {@code R[B]}. */
    private static @Nullable Object evaluate(
            Interpreter lua, LuaFrame frame, int opcode, @Nullable Object operand, int b, int c) {
        return switch (opcode) {
            case Opcode.GET_FIELD -> Operations.index(lua, operand, name(frame, c));
            case Opcode.GET_ELEMENT -> Operations.index(lua, operand, (double) c);
            case Opcode.GET_INDEX -> Operations.index(lua, operand, lua.stack.get(frame.base + c));
            case Opcode.NEGATE -> Operations.negate(lua, operand);
            case Opcode.NOT -> !Values.isTrue(operand);
            case Opcode.CONCAT -> Operations.concatenate(lua, lua.stack, frame.base + b, frame.base + c);
            default ->
                opcode < Opcode.ADD_CONSTANT
                        ? Operations.arithmetic(lua, opcode - Opcode.ADD, operand, lua.stack.get(frame.base + c))
                        : Operations.arithmetic(
                                lua, opcode - Opcode.ADD_CONSTANT, operand, frame.prototype.constants[c]);
        };
    }

    private static boolean test(Interpreter lua, LuaFrame frame, int opcode, @Nullable Object left, int b) {
        Object right = opcode < Opcode.EQUAL_CONSTANT ? lua.stack.get(frame.base + b) : frame.prototype.constants[b];
        return switch (opcode) {
            case Opcode.LESS, Opcode.LESS_CONSTANT -> Operations.isLess(lua, left, right);
            case Opcode.LESS_EQUAL, Opcode.LESS_EQUAL_CONSTANT -> Operations.isLessOrEqual(lua, left, right);
            case Opcode.GREATER_CONSTANT -> Operations.isLess(lua, right, left);
            case Opcode.GREATER_EQUAL_CONSTANT -> Operations.isLessOrEqual(lua, right, left);
            default -> Operations.isEqual(lua, left, right);
        };
    }

    private static void execute(Interpreter lua, LuaFrame frame, int opcode, int a, int b, int c) {
        CallStack stack = lua.stack;
        int base = frame.base;
        switch (opcode) {
            case Opcode.SET_GLOBAL -> Operations.assign(lua, environment(lua, frame), name(frame, c), stack.get(a));
            case Opcode.SET_FIELD -> Operations.assign(lua, stack.get(base + b), name(frame, c), stack.get(a));
            case Opcode.SET_INDEX -> Operations.assign(lua, stack.get(base + b), stack.get(base + c), stack.get(a));
            case Opcode.SET_LIST -> setList(stack, a, count(stack, a + 1, b), c);
            case Opcode.NEW_TABLE -> stack.set(a, new LuaTable(lua.memory(), c, b == 0 ? 0 : 1 << (b - 1)));
            case Opcode.NEW_CELL -> newCell(lua, a);
            case Opcode.CLOSURE -> newClosure(lua, frame, a, frame.prototype.functions[c]);
            case Opcode.GET_METHOD -> {
                Object self = stack.get(base + b);
                stack.set(a, Operations.index(lua, self, name(frame, c)));
                stack.set(a + 1, self);
            }
            case Opcode.VARARGS -> copyVarargs(lua, frame, a, c == MULTIPLE ? frame.varargCount : c);
            case Opcode.VARARGS_TABLE -> stack.set(a, varargsTable(lua, frame));
            case Opcode.FOR_PREPARE -> {
                prepareFor(lua, a);
                frame.next = c;
            }
            case Opcode.LOOP, Opcode.FOR_LOOP -> {
                lua.work(1);
                frame.next = opcode == Opcode.LOOP || FastLoop.stepFor(stack.numbers, a) ? c : frame.next;
            }
            default -> throw new IllegalStateException("Unknown opcode " + opcode);
        }
    }

    private static void tailCall(Interpreter lua, CallStack stack, LuaFrame frame, int slot, int argumentCount) {
        int count = argumentCount;
        Object function = stack.get(slot);
        if (!(function instanceof LuaFunction)) {
            function = lua.insertCallMetamethod(slot, count++);
        }
        if (function instanceof LuaClosure closure) {
            lua.work(1 + (count >>> 3));
            stack.ensure(slot + count + closure.prototype.registerCount + 2, lua.memory());
            stack.moveAll(slot, count + 1, frame.resultSlot, count + 1);
            stack.frame = frame.caller;
            lua.enter(closure, frame.resultSlot, count, frame.wanted).tailCalls =
                    Math.min(frame.tailCalls, Integer.MAX_VALUE - 1) + 1;
        } else {
            lua.beginCall(slot, count, MULTIPLE);
        }
    }

    private static @Nullable Object global(Interpreter lua, LuaFrame frame, LuaString name) {
        LuaTable environment = environment(lua, frame);
        Object value = environment.get(name);
        if (value == null && frame.closure.environment == null) {
            value = lua.host().global(name);
        }
        return value != null ? value : Operations.index(lua, environment, name);
    }

    private static LuaTable environment(Interpreter lua, LuaFrame frame) {
        return frame.closure.environment != null ? frame.closure.environment : lua.globals;
    }

    private static int length(Interpreter lua, @Nullable Object value) {
        if (value instanceof LuaTable table) {
            return table.length();
        }
        if (value instanceof LuaString string) {
            return string.length();
        }
        throw lua.typeError(value, "get length of", 0);
    }

    private static void iterate(Interpreter lua, CallStack stack, LuaFrame frame, int state, int variables, int body) {
        lua.work(1);
        Iterators.step(lua, stack, state, variables);
        if (!Double.isNaN(stack.numbers[state + 3]) || stack.references[state + 3] != null) {
            stack.move(state + 3, state + 2);
            frame.next = body;
        }
    }

    private static void prepareFor(Interpreter lua, int state) {
        double start = forNumber(lua, state, "initial value");
        double limit = forNumber(lua, state + 1, "limit");
        double step = forNumber(lua, state + 2, "step");
        lua.stack.numbers[state] = start - step;
        lua.stack.numbers[state + 1] = limit;
        lua.stack.numbers[state + 2] = step;
    }

    private static double forNumber(Interpreter lua, int slot, String role) {
        Double number = lua.toNumber(lua.stack.get(slot));
        if (number == null) {
            throw lua.error("'for' " + role + " must be a number");
        }
        return number;
    }

    private static void setList(CallStack stack, int slot, int count, int stored) {
        LuaTable table = (LuaTable) requireNonNull(stack.references[slot]);
        table.reserveItems(stored + count);
        for (int index = 0; index < count; index++) {
            table.setItem(stored + index, stack.get(slot + 1 + index));
        }
    }

    private static void newCell(Interpreter lua, int slot) {
        lua.memory().allocate(Cell.SIZE);
        Cell cell = new Cell();
        cell.set(lua.stack.get(slot));
        lua.stack.set(slot, cell);
    }

    /** The closure is stored first, so that a {@code local function} can capture itself. */
    private static void newClosure(Interpreter lua, LuaFrame frame, int slot, Prototype prototype) {
        lua.memory().allocate(LuaClosure.sizeOf(prototype));
        LuaClosure closure = new LuaClosure(prototype);
        closure.environment = frame.closure.environment;
        lua.stack.set(slot, closure);
        for (int index = 0; index < prototype.captures.length; index++) {
            int source = prototype.captures[index];
            closure.upvalues[index] =
                    source >= 0 ? lua.stack.get(frame.base + source) : frame.closure.upvalues[~source];
        }
    }

    private static void copyVarargs(Interpreter lua, LuaFrame frame, int slot, int wanted) {
        lua.work(wanted >>> 3);
        lua.stack.ensure(slot + wanted, lua.memory());
        lua.stack.moveAll(frame.base - frame.varargCount, frame.varargCount, slot, wanted);
        lua.stack.top = slot + wanted;
    }

    private static LuaTable varargsTable(Interpreter lua, LuaFrame frame) {
        LuaTable table = new LuaTable(lua.memory(), frame.varargCount, 1);
        for (int index = 0; index < frame.varargCount; index++) {
            table.setItem(index, lua.stack.get(frame.base - frame.varargCount + index));
        }
        table.set(COUNT_FIELD, (double) frame.varargCount);
        return table;
    }

    private static int count(CallStack stack, int first, int operand) {
        return operand == MULTIPLE ? stack.top - first : operand;
    }

    private static LuaString name(LuaFrame frame, int constant) {
        return (LuaString) requireNonNull(frame.prototype.constants[constant]);
    }

    private static Cell cell(@Nullable Object holder) {
        return (Cell) requireNonNull(holder);
    }
}
