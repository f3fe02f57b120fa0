package io.mortise.lua.runtime;

import static java.lang.Double.isNaN;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;

/** The instructions for tests and loops. Each returns whether it jumps. */
final class JumpInstructions {
    private JumpInstructions() {}

    @Executes(Opcode.TEST)
    static boolean test(Interpreter lua, LuaFrame frame, long instruction) {
        return frame.stack.isTrue(frame.a(instruction)) == Instruction.sense(instruction);
    }

    @Executes(Opcode.EQUAL)
    static boolean equal(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.stack.numbers[frame.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left == right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.LESS)
    static boolean less(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.stack.numbers[frame.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left < right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.LESS_EQUAL)
    static boolean lessEqual(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.stack.numbers[frame.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left <= right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.EQUAL_CONSTANT)
    static boolean equalConstant(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.prototype.numbers[Instruction.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left == right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.LESS_CONSTANT)
    static boolean lessConstant(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.prototype.numbers[Instruction.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left < right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.LESS_EQUAL_CONSTANT)
    static boolean lessEqualConstant(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.prototype.numbers[Instruction.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left <= right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.GREATER_CONSTANT)
    static boolean greaterConstant(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.prototype.numbers[Instruction.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left > right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.GREATER_EQUAL_CONSTANT)
    static boolean greaterEqualConstant(Interpreter lua, LuaFrame frame, long instruction) {
        double left = frame.stack.numbers[frame.a(instruction)];
        double right = frame.prototype.numbers[Instruction.b(instruction)];
        return (isNaN(left + right) ? compare(lua, frame, instruction) : left >= right)
                == Instruction.sense(instruction);
    }

    @Executes(Opcode.JUMP)
    static boolean jump(Interpreter lua, LuaFrame frame, long instruction) {
        return true;
    }

    @Executes(Opcode.LOOP)
    static boolean loop(Interpreter lua, LuaFrame frame, long instruction) {
        lua.work(1);
        return true;
    }

    @Executes(Opcode.FOR_PREPARE)
    static boolean forPrepare(Interpreter lua, LuaFrame frame, long instruction) {
        int state = frame.a(instruction);
        double start = forNumber(lua, state, "initial value");
        double limit = forNumber(lua, state + 1, "limit");
        double step = forNumber(lua, state + 2, "step");
        frame.stack.numbers[state] = start - step;
        frame.stack.numbers[state + 1] = limit;
        frame.stack.numbers[state + 2] = step;
        return true;
    }

    @Executes(Opcode.FOR_LOOP)
    static boolean forLoop(Interpreter lua, LuaFrame frame, long instruction) {
        lua.work(1);
        double[] numbers = frame.stack.numbers;
        int state = frame.a(instruction);
        double step = numbers[state + 2];
        double count = numbers[state] + step;
        if (step > 0 ? count <= numbers[state + 1] : count >= numbers[state + 1]) {
            numbers[state] = count;
            numbers[state + 3] = count;
            return true;
        }
        return false;
    }

    @Executes(Opcode.ITERATE)
    static boolean iterate(Interpreter lua, LuaFrame frame, long instruction) {
        lua.work(1);
        CallStack stack = frame.stack;
        int state = frame.a(instruction);
        Iterators.step(lua, stack, state, Instruction.b(instruction));
        if (isNaN(stack.numbers[state + 3]) && stack.references[state + 3] == null) {
            return false;
        }
        stack.move(state + 3, state + 2);
        return true;
    }

    /** The outcome of a comparison whose operands may be anything. */
    private static boolean compare(Interpreter lua, LuaFrame frame, long instruction) {
        int opcode = Instruction.opcode(instruction);
        Object left = frame.stack.get(frame.a(instruction));
        Object right = opcode < Opcode.EQUAL_CONSTANT
                ? frame.stack.get(frame.b(instruction))
                : frame.prototype.constants[Instruction.b(instruction)];
        return switch (opcode) {
            case Opcode.LESS, Opcode.LESS_CONSTANT -> Operations.isLess(lua, left, right);
            case Opcode.LESS_EQUAL, Opcode.LESS_EQUAL_CONSTANT -> Operations.isLessOrEqual(lua, left, right);
            case Opcode.GREATER_CONSTANT -> Operations.isLess(lua, right, left);
            case Opcode.GREATER_EQUAL_CONSTANT -> Operations.isLessOrEqual(lua, right, left);
            default -> Operations.isEqual(lua, left, right);
        };
    }

    private static double forNumber(Interpreter lua, int slot, String role) {
        Double number = lua.toNumber(lua.stack.get(slot));
        if (number == null) {
            throw lua.error("'for' " + role + " must be a number");
        }
        return number;
    }
}
