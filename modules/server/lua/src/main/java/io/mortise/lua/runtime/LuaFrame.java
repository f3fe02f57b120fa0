package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import io.mortise.lua.bytecode.Origin;
import org.jspecify.annotations.Nullable;

/** The call of a Lua function. The extra arguments of a vararg function lie just below its base. */
final class LuaFrame extends Frame {
    static final int SIZE = 56;

    final LuaClosure closure;
    final Prototype prototype;
    final int varargCount;

    /** The address after the instruction that is running. */
    int next;

    /** How many calls this one has replaced. They count as levels of the stack, of which nothing is known. */
    int tailCalls;

    LuaFrame(CallStack stack, int resultSlot, int wanted, int base, LuaClosure closure, int varargCount) {
        super(stack, resultSlot, wanted, base);
        this.closure = closure;
        this.prototype = closure.prototype;
        this.varargCount = varargCount;
    }

    // The slots of the registers that an instruction's operands name.

    int a(long instruction) {
        return base + Instruction.a(instruction);
    }

    int b(long instruction) {
        return base + Instruction.b(instruction);
    }

    int c(long instruction) {
        return base + Instruction.c(instruction);
    }

    /** The string constant that the operand C names. */
    LuaString name(long instruction) {
        return (LuaString) requireNonNull(prototype.constants[Instruction.c(instruction)]);
    }

    /** How many values the operand B stands for, given the slot of the first. */
    int count(int first, long instruction) {
        return Instruction.b(instruction) == Instruction.MULTIPLE ? stack.top - first : Instruction.b(instruction);
    }

    @Override
    int limit() {
        return base + prototype.registerCount;
    }

    /** Like {@link #limit}, but without the free registers where the running instruction tells which those are. */
    int liveLimit() {
        long instruction = prototype.code[Math.max(0, next - 1)];
        return switch (next == 0 ? Opcode.MOVE : Instruction.opcode(instruction)) {
            case Opcode.NEW_TABLE, Opcode.CLOSURE -> base + Instruction.a(instruction);
            case Opcode.CONCAT -> base + Instruction.c(instruction) + 1;
            default -> limit();
        };
    }

    Position position() {
        Prototype.DebugInfo info = prototype.debugInfo;
        return new Position(info.chunkName(), info.lines()[Math.max(0, next - 1)]);
    }

    /** Where an operand of the running instruction came from, or null if that is unknown. */
    @Nullable
    Origin origin(int operand) {
        @Nullable Origin[] origins = prototype.debugInfo.origins()[next - 1];
        return operand >= 0 && operand < origins.length ? origins[operand] : null;
    }

    /** Where the function came from that the running instruction calls, or null. */
    @Nullable
    Origin originOfCallee() {
        int opcode = Instruction.opcode(prototype.code[next - 1]);
        return opcode == Opcode.CALL || opcode == Opcode.TAIL_CALL || opcode == Opcode.ITERATE ? origin(0) : null;
    }
}
