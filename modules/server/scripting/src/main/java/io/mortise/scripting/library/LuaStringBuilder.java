package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.scripting.lua.LuaStack;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Builds a string for a script, within its memory limit and a quarter of the Java heap. */
final class LuaStringBuilder {

    private final LuaStack stack;
    private byte[] bytes = new byte[64];
    private int size;

    LuaStringBuilder(LuaStack stack) {
        this.stack = stack;
    }

    int size() {
        return size;
    }

    void add(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    void add(Bytes run) {
        reserve(run.length());
        run.copyTo(bytes, size);
        size += run.length();
    }

    void add(String text) {
        add(Bytes.of(text));
    }

    /** Adds the low bytes of the value, or zeros beyond its eight. */
    void addInteger(long value, int width, ByteOrder order) {
        for (int index = 0; index < width; index++) {
            int place = order.equals(ByteOrder.LITTLE_ENDIAN) ? index : width - 1 - index;
            add(place < Long.BYTES ? (int) (value >>> (8 * place)) : 0);
        }
    }

    /** Pushes what has been added. */
    void push() {
        stack.push(Bytes.wrap(bytes, 0, size));
    }

    private void reserve(int more) {
        if (more <= bytes.length - size) {
            return;
        }
        long limit = Math.min(Math.min(stack.memoryLimit(), Runtime.getRuntime().maxMemory() / 4), 1 << 30);
        long needed = (long) size + more;
        if (needed > limit) {
            throw stack.error("the result is larger than the limit of " + limit + " bytes");
        }
        bytes = Arrays.copyOf(bytes, (int) Math.min(limit, Math.max(needed, 2L * size)));
    }
}
