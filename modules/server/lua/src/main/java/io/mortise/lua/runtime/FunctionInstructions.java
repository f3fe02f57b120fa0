package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;

/** The instructions that make, call and leave functions, and those for a function's extra arguments. */
final class FunctionInstructions {
    private static final LuaString COUNT_FIELD = LuaString.of("n");

    private FunctionInstructions() {}

    /** The closure is stored first, so that a {@code local function} can capture itself. */
    @Executes(Opcode.CLOSURE)
    static void closure(Interpreter lua, LuaFrame frame, long instruction) {
        Prototype prototype = frame.prototype.functions[Instruction.c(instruction)];
        lua.memory().allocate(LuaClosure.sizeOf(prototype));
        LuaClosure closure = new LuaClosure(prototype);
        closure.environment = frame.closure.environment;
        frame.stack.setReference(frame.a(instruction), closure);
        for (int index = 0; index < prototype.captures.length; index++) {
            int source = prototype.captures[index];
            closure.upvalues[index] =
                    source >= 0 ? frame.stack.get(frame.base + source) : frame.closure.upvalues[~source];
        }
    }

    /** A Lua function has only been entered when this returns. */
    @Executes(Opcode.CALL)
    static void call(Interpreter lua, LuaFrame frame, long instruction) {
        int slot = frame.a(instruction);
        lua.beginCall(slot, frame.count(slot + 1, instruction), Instruction.c(instruction));
    }

    @Executes(Opcode.TAIL_CALL)
    static void tailCall(Interpreter lua, LuaFrame frame, long instruction) {
        CallStack stack = frame.stack;
        int slot = frame.a(instruction);
        int count = frame.count(slot + 1, instruction);
        Object function = stack.reference(slot);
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
            lua.beginCall(slot, count, Instruction.MULTIPLE);
        }
    }

    @Executes(Opcode.RETURN)
    static void returnValues(Interpreter lua, LuaFrame frame, long instruction) {
        int first = frame.a(instruction);
        frame.stack.returnFrom(frame, first, frame.count(first, instruction));
    }

    @Executes(Opcode.VARARGS)
    static void varargs(Interpreter lua, LuaFrame frame, long instruction) {
        int slot = frame.a(instruction);
        int wanted =
                Instruction.c(instruction) == Instruction.MULTIPLE ? frame.varargCount : Instruction.c(instruction);
        lua.work(wanted >>> 3);
        frame.stack.ensure(slot + wanted, lua.memory());
        frame.stack.moveAll(frame.base - frame.varargCount, frame.varargCount, slot, wanted);
        frame.stack.top = slot + wanted;
    }

    @Executes(Opcode.VARARGS_TABLE)
    static void varargsTable(Interpreter lua, LuaFrame frame, long instruction) {
        LuaTable table = new LuaTable(lua.memory(), frame.varargCount, 1);
        for (int index = 0; index < frame.varargCount; index++) {
            table.setItem(index, frame.stack.get(frame.base - frame.varargCount + index));
        }
        table.set(COUNT_FIELD, (double) frame.varargCount);
        frame.stack.setReference(frame.a(instruction), table);
    }
}
