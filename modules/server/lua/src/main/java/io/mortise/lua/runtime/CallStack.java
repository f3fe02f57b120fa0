package io.mortise.lua.runtime;

import io.mortise.lua.bytecode.Instruction;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The registers and frames of the main program or of one coroutine. The slots hold values in the way that {@link Values}
 * describes. A reference beside a number is left over from an earlier value.
 */
final class CallStack extends HeapObject {
    private static final int INITIAL_SLOTS = 24;
    private static final int BYTES_PER_SLOT = 12;
    static final int INITIAL_SIZE = 64 + INITIAL_SLOTS * BYTES_PER_SLOT;

    double[] numbers = new double[INITIAL_SLOTS];

    @Nullable
    Object[] references = new Object[INITIAL_SLOTS];

    /** The running call. An error leaves it as it was, until the error is caught. */
    @Nullable
    Frame frame;

    /** The globals of the chunks that are loaded on this stack, or null for the interpreter's. */
    @Nullable
    LuaTable environment;

    /** Where the last list of {@link Instruction#MULTIPLE} values ends. */
    int top;

    @Nullable
    Object get(int slot) {
        return Values.box(numbers[slot], references[slot]);
    }

    /** The slot's value, or null if that is an unboxed number. */
    @Nullable
    Object reference(int slot) {
        return Double.isNaN(numbers[slot]) ? references[slot] : null;
    }

    boolean isTrue(int slot) {
        return !Double.isNaN(numbers[slot]) || Values.isTrue(references[slot]);
    }

    void set(int slot, @Nullable Object value) {
        set(slot, Values.unbox(value), value);
    }

    void set(int slot, double number, @Nullable Object reference) {
        numbers[slot] = number;
        if (Double.isNaN(number)) {
            references[slot] = reference;
        }
    }

    /** Sets a value that is no number. */
    void setReference(int slot, Object value) {
        numbers[slot] = Double.NaN;
        references[slot] = value;
    }

    /** Copies the cell's value to the slot. */
    void load(int slot, Cell cell) {
        set(slot, cell.number, cell.reference);
    }

    /** Copies the slot's value to the cell. Storing a reference costs a barrier of the collector, so it is avoided. */
    void store(int slot, Cell cell) {
        cell.number = numbers[slot];
        Object reference = reference(slot);
        if (cell.reference != reference) {
            cell.reference = reference;
        }
    }

    void move(int from, int to) {
        double number = numbers[from];
        numbers[to] = number;
        if (Double.isNaN(number)) {
            references[to] = references[from];
        }
    }

    /** Moves values to lower slots, or to ones that do not overlap them, and adds nil up to the wanted count. */
    void moveAll(int from, int count, int to, int wanted) {
        int moved = Math.min(count, wanted);
        for (int index = 0; index < moved; index++) {
            move(from + index, to + index);
        }
        setNil(to + moved, to + wanted);
    }

    void setNil(int from, int to) {
        for (int slot = from; slot < to; slot++) {
            numbers[slot] = Double.NaN;
            references[slot] = null;
        }
    }

    /** Ends the running call, and hands its results to the caller. */
    void returnFrom(Frame ending, int first, int count) {
        boolean wantsAll = ending.wanted == Instruction.MULTIPLE;
        moveAll(first, count, ending.resultSlot, wantsAll ? count : ending.wanted);
        top = ending.resultSlot + count;
        frame = ending.caller;
    }

    /** Makes sure that there are that many slots. */
    void ensure(int size, MemoryAccount memory) {
        if (size > numbers.length) {
            grow(Math.max(size, numbers.length + numbers.length / 2), memory);
        }
    }

    /** The first slot that no frame uses. */
    int limit() {
        return frame == null ? 0 : frame.limit();
    }

    /** The frame at a level of the stack, where 0 is the running call. Returns null if there is none, or it was replaced. */
    @Nullable
    Frame frameAt(int level) {
        Frame found = frame;
        long remaining = level;
        for (; remaining > 0 && found != null; found = found.caller) {
            remaining -= 1L + (found instanceof LuaFrame lua ? lua.tailCalls : 0);
        }
        return remaining == 0 ? found : null;
    }

    /** Where the call at a level is, or null if the stack is not that deep. */
    @Nullable
    Position positionAt(int level) {
        Frame found = frameAt(level);
        if (found != null) {
            return found instanceof LuaFrame lua ? lua.position() : Position.BUILTIN;
        }
        long levels = 0;
        for (Frame counted = frame; counted != null; counted = counted.caller) {
            levels += 1L + (counted instanceof LuaFrame lua ? lua.tailCalls : 0);
        }
        return level >= 0 && level < levels ? Position.TAIL_CALL : null;
    }

    @Override
    long visit(Reachability walk) {
        walk.add(environment);
        int limit = Math.min(frame instanceof LuaFrame lua ? lua.liveLimit() : limit(), numbers.length);
        for (int slot = 0; slot < limit; slot++) {
            if (Double.isNaN(numbers[slot])) {
                walk.add(references[slot]);
            }
        }
        return 64 + (long) BYTES_PER_SLOT * numbers.length + (frame == null ? 0 : (long) LuaFrame.SIZE * frame.depth);
    }

    private void grow(int size, MemoryAccount memory) {
        memory.allocate((BYTES_PER_SLOT + 8L) * (size - numbers.length)); // The frames take about the rest.
        double[] grown = Arrays.copyOf(numbers, size);
        references = Arrays.copyOf(references, size);
        numbers = grown;
    }
}
