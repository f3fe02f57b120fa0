package io.mortise.lua.library;

import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaString;

/** Builds a string within the memory limit, and counts the work. */
public final class LuaBuffer {
    private final Interpreter lua;
    private byte[] bytes;
    private int size;

    public LuaBuffer(Interpreter lua) {
        this.lua = lua;
        this.bytes = lua.newBytes(64);
    }

    public int size() {
        return size;
    }

    /** Adds the low byte of the value. */
    public void add(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    public void add(byte[] source, int offset, int length) {
        reserve(length);
        System.arraycopy(source, offset, bytes, size, length);
        size += length;
    }

    public void add(byte[] source) {
        add(source, 0, source.length);
    }

    /** Adds one byte for each character. */
    public void add(String text) {
        reserve(text.length());
        for (int index = 0; index < text.length(); index++) {
            bytes[size++] = (byte) text.charAt(index);
        }
    }

    public LuaString toLuaString() {
        return lua.newString(bytes, 0, size);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            grow((long) size + more);
        }
    }

    private void grow(long needed) {
        lua.workOnBytes(size);
        byte[] grown = lua.newBytes(Math.max(needed, Math.min(2L * size, LuaString.MAX_LENGTH)));
        lua.memory().release(bytes.length);
        System.arraycopy(bytes, 0, grown, 0, size);
        bytes = grown;
    }
}
