package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import io.mortise.lua.bytecode.Instruction;
import io.mortise.lua.bytecode.Opcode;
import org.jspecify.annotations.Nullable;

/** The instructions that make, read and write tables. What may involve a metamethod is left to {@link Operations}. */
final class TableInstructions {
    private TableInstructions() {}

    @Executes(Opcode.NEW_TABLE)
    static void newTable(Interpreter lua, LuaFrame frame, long instruction) {
        int bits = Instruction.b(instruction);
        LuaTable table = new LuaTable(lua.memory(), Instruction.c(instruction), bits == 0 ? 0 : 1 << (bits - 1));
        frame.stack.setReference(frame.a(instruction), table);
    }

    @Executes(Opcode.GET_FIELD)
    static void getField(Interpreter lua, LuaFrame frame, long instruction) {
        LuaString name = frame.name(instruction);
        Cell entry = frame.stack.reference(frame.b(instruction)) instanceof LuaTable table
                ? table.findIdentical(name)
                : null;
        if (entry != null && !entry.isNil()) {
            frame.stack.load(frame.a(instruction), entry);
        } else {
            get(lua, frame, instruction, name);
        }
    }

    @Executes(Opcode.GET_ELEMENT)
    static void getElement(Interpreter lua, LuaFrame frame, long instruction) {
        if (!loadItem(frame, instruction, Instruction.c(instruction))) {
            get(lua, frame, instruction, (double) Instruction.c(instruction));
        }
    }

    @Executes(Opcode.GET_INDEX)
    static void getIndex(Interpreter lua, LuaFrame frame, long instruction) {
        double key = frame.stack.numbers[frame.c(instruction)];
        if ((int) key != key || !loadItem(frame, instruction, (int) key)) {
            get(lua, frame, instruction, frame.stack.get(frame.c(instruction)));
        }
    }

    @Executes(Opcode.GET_METHOD)
    static void getMethod(Interpreter lua, LuaFrame frame, long instruction) {
        Object self = frame.stack.get(frame.b(instruction));
        get(lua, frame, instruction, frame.name(instruction));
        frame.stack.set(frame.a(instruction) + 1, self);
    }

    @Executes(Opcode.SET_FIELD)
    static void setField(Interpreter lua, LuaFrame frame, long instruction) {
        setByName(lua, frame, instruction, frame.name(instruction));
    }

    @Executes(Opcode.SET_INDEX)
    static void setIndex(Interpreter lua, LuaFrame frame, long instruction) {
        CallStack stack = frame.stack;
        double key = stack.numbers[frame.c(instruction)];
        if ((int) key == key
                && stack.reference(frame.b(instruction)) instanceof LuaTable table
                && table.isPlain()
                && table.isInArray((int) key)) {
            table.setItem((int) key - 1, stack.numbers[frame.a(instruction)], stack.reference(frame.a(instruction)));
        } else if (stack.reference(frame.c(instruction)) instanceof LuaString name) {
            setByName(lua, frame, instruction, name);
        } else {
            set(lua, frame, instruction, stack.get(frame.c(instruction)));
        }
    }

    @Executes(Opcode.SET_LIST)
    static void setList(Interpreter lua, LuaFrame frame, long instruction) {
        CallStack stack = frame.stack;
        int first = frame.a(instruction) + 1;
        int count = frame.count(first, instruction);
        int stored = Instruction.c(instruction);
        LuaTable table = (LuaTable) requireNonNull(stack.references[first - 1]);
        table.reserveItems(stored + count);
        for (int index = 0; index < count; index++) {
            table.setItem(stored + index, stack.numbers[first + index], stack.reference(first + index));
        }
    }

    @Executes(Opcode.LENGTH)
    static void length(Interpreter lua, LuaFrame frame, long instruction) {
        Object operand = frame.stack.reference(frame.b(instruction));
        if (operand instanceof LuaTable table) {
            frame.stack.numbers[frame.a(instruction)] = table.length();
        } else if (operand instanceof LuaString string) {
            frame.stack.numbers[frame.a(instruction)] = string.length();
        } else {
            throw lua.typeError(frame.stack.get(frame.b(instruction)), "get length of", 0);
        }
    }

    /** Returns false unless the table's array has a value at that index. */
    private static boolean loadItem(LuaFrame frame, long instruction, int index) {
        return frame.stack.reference(frame.b(instruction)) instanceof LuaTable table
                && table.loadItem(index, frame.stack, frame.a(instruction));
    }

    private static void get(Interpreter lua, LuaFrame frame, long instruction, @Nullable Object key) {
        frame.stack.set(frame.a(instruction), Operations.index(lua, frame.stack.get(frame.b(instruction)), key));
    }

    private static void setByName(Interpreter lua, LuaFrame frame, long instruction, LuaString name) {
        if (frame.stack.reference(frame.b(instruction)) instanceof LuaTable table && table.isPlain()) {
            Cell entry = table.findIdentical(name);
            if (entry == null) {
                lua.workOnBytes(name.length());
                entry = table.findOrAdd(name);
            }
            frame.stack.store(frame.a(instruction), entry);
        } else {
            set(lua, frame, instruction, name);
        }
    }

    private static void set(Interpreter lua, LuaFrame frame, long instruction, @Nullable Object key) {
        Operations.assign(lua, frame.stack.get(frame.b(instruction)), key, frame.stack.get(frame.a(instruction)));
    }
}
