package io.mortise.lua.runtime;

import static java.lang.Double.isNaN;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.syntax.Operator;

/** The instructions for arithmetic, {@code not} and concatenation. */
final class OperatorInstructions {
    private OperatorInstructions() {}

    @Executes(Opcode.ADD)
    static void add(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) + right(frame, instruction));
    }

    @Executes(Opcode.SUBTRACT)
    static void subtract(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) - right(frame, instruction));
    }

    @Executes(Opcode.MULTIPLY)
    static void multiply(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) * right(frame, instruction));
    }

    @Executes(Opcode.DIVIDE)
    static void divide(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) / right(frame, instruction));
    }

    @Executes(Opcode.MODULO)
    static void modulo(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, Operator.modulo(left(frame, instruction), right(frame, instruction)));
    }

    @Executes(Opcode.POWER)
    static void power(Interpreter lua, LuaFrame frame, long instruction) {
        calculate(lua, frame, instruction);
    }

    @Executes(Opcode.ADD_CONSTANT)
    static void addConstant(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) + constant(frame, instruction));
    }

    @Executes(Opcode.SUBTRACT_CONSTANT)
    static void subtractConstant(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) - constant(frame, instruction));
    }

    @Executes(Opcode.MULTIPLY_CONSTANT)
    static void multiplyConstant(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) * constant(frame, instruction));
    }

    @Executes(Opcode.DIVIDE_CONSTANT)
    static void divideConstant(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, left(frame, instruction) / constant(frame, instruction));
    }

    @Executes(Opcode.MODULO_CONSTANT)
    static void moduloConstant(Interpreter lua, LuaFrame frame, long instruction) {
        setResult(lua, frame, instruction, Operator.modulo(left(frame, instruction), constant(frame, instruction)));
    }

    @Executes(Opcode.POWER_CONSTANT)
    static void powerConstant(Interpreter lua, LuaFrame frame, long instruction) {
        calculate(lua, frame, instruction);
    }

    @Executes(Opcode.NEGATE)
    static void negate(Interpreter lua, LuaFrame frame, long instruction) {
        double operand = left(frame, instruction);
        if (isNaN(operand)) {
            frame.stack.set(frame.a(instruction), Operations.negate(lua, frame.stack.get(frame.b(instruction))));
        } else {
            frame.stack.numbers[frame.a(instruction)] = -operand;
        }
    }

    @Executes(Opcode.NOT)
    static void not(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.setReference(frame.a(instruction), !frame.stack.isTrue(frame.b(instruction)));
    }

    @Executes(Opcode.CONCAT)
    static void concat(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.set(
                frame.a(instruction),
                Operations.concatenate(lua, frame.stack, frame.b(instruction), frame.c(instruction)));
    }

    private static double left(LuaFrame frame, long instruction) {
        return frame.stack.numbers[frame.b(instruction)];
    }

    private static double right(LuaFrame frame, long instruction) {
        return frame.stack.numbers[frame.c(instruction)];
    }

    private static double constant(LuaFrame frame, long instruction) {
        return frame.prototype.numbers[Instruction.c(instruction)];
    }

    /** The result is NaN if an operand was no number; see {@link Values}. */
    private static void setResult(Interpreter lua, LuaFrame frame, long instruction, double result) {
        if (isNaN(result)) {
            calculate(lua, frame, instruction);
        } else {
            frame.stack.numbers[frame.a(instruction)] = result;
        }
    }

    private static void calculate(Interpreter lua, LuaFrame frame, long instruction) {
        int opcode = Instruction.opcode(instruction);
        boolean hasConstant = opcode >= Opcode.ADD_CONSTANT;
        Object right = hasConstant
                ? frame.prototype.constants[Instruction.c(instruction)]
                : frame.stack.get(frame.c(instruction));
        int operator = opcode - (hasConstant ? Opcode.ADD_CONSTANT : Opcode.ADD);
        frame.stack.set(
                frame.a(instruction),
                Operations.arithmetic(lua, operator, frame.stack.get(frame.b(instruction)), right));
    }
}
