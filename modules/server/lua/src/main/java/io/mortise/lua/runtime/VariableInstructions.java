package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** The instructions that read and write constants, variables and cells. */
final class VariableInstructions {
    private VariableInstructions() {}

    @Executes(Opcode.MOVE)
    static void move(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.move(frame.b(instruction), frame.a(instruction));
    }

    @Executes(Opcode.CONSTANT)
    static void constant(Interpreter lua, LuaFrame frame, long instruction) {
        int index = Instruction.c(instruction);
        frame.stack.set(frame.a(instruction), frame.prototype.numbers[index], frame.prototype.constants[index]);
    }

    @Executes(Opcode.GET_UPVALUE)
    static void getUpvalue(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.set(frame.a(instruction), upvalue(frame, instruction));
    }

    @Executes(Opcode.GET_CELL)
    static void getCell(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.load(frame.a(instruction), cell(frame.stack.references[frame.b(instruction)]));
    }

    @Executes(Opcode.GET_UPVALUE_CELL)
    static void getUpvalueCell(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.load(frame.a(instruction), cell(upvalue(frame, instruction)));
    }

    @Executes(Opcode.SET_CELL)
    static void setCell(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.store(frame.a(instruction), cell(frame.stack.references[frame.b(instruction)]));
    }

    @Executes(Opcode.SET_UPVALUE_CELL)
    static void setUpvalueCell(Interpreter lua, LuaFrame frame, long instruction) {
        frame.stack.store(frame.a(instruction), cell(upvalue(frame, instruction)));
    }

    @Executes(Opcode.NEW_CELL)
    static void newCell(Interpreter lua, LuaFrame frame, long instruction) {
        lua.memory().allocate(Cell.SIZE);
        Cell cell = new Cell();
        frame.stack.store(frame.a(instruction), cell);
        frame.stack.setReference(frame.a(instruction), cell);
    }

    @Executes(Opcode.GET_GLOBAL)
    static void getGlobal(Interpreter lua, LuaFrame frame, long instruction) {
        LuaString name = frame.name(instruction);
        Cell entry = environment(lua, frame).findIdentical(name);
        if (entry != null && !entry.isNil()) {
            frame.stack.load(frame.a(instruction), entry);
        } else {
            frame.stack.set(frame.a(instruction), global(lua, frame, name));
        }
    }

    @Executes(Opcode.SET_GLOBAL)
    static void setGlobal(Interpreter lua, LuaFrame frame, long instruction) {
        Operations.assign(lua, environment(lua, frame), frame.name(instruction), frame.stack.get(frame.a(instruction)));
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

    private static @Nullable Object upvalue(LuaFrame frame, long instruction) {
        return frame.closure.upvalues[Instruction.b(instruction)];
    }

    private static Cell cell(@Nullable Object holder) {
        return (Cell) requireNonNull(holder);
    }
}
