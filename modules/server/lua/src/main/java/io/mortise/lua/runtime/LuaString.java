package io.mortise.lua.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An immutable string of bytes. As a Java string, it has one character for each byte. */
public final class LuaString extends HeapObject {
    public static final LuaString EMPTY = of("");

    /** The longest string, which is a little less than the largest array. */
    public static final int MAX_LENGTH = Integer.MAX_VALUE - 32;

    /** What a string takes besides its bytes. */
    static final int OVERHEAD = 44;

    private final byte[] bytes;
    private int hash;

    private LuaString(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A string that no account pays for, such as a constant. */
    public static LuaString of(String text) {
        return new LuaString(text.getBytes(ISO_8859_1));
    }

    /** Takes the array, which must not change afterwards. It usually comes from {@link Interpreter#newBytes}. */
    public static LuaString wrap(byte[] bytes) {
        return new LuaString(bytes);
    }

    /** The string's own array, which must not be changed. */
    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return bytes.length;
    }

    /** The byte at an index from 0 on, without a sign. */
    public int at(int index) {
        return bytes[index] & 0xff;
    }

    /** The number of bytes before the first zero byte, which is where C ends a string. */
    public int lengthInC() {
        int length = 0;
        while (length < bytes.length && bytes[length] != 0) {
            length++;
        }
        return length;
    }

    /** The text up to the first zero byte, as an error message quotes it. */
    public String toCString() {
        return new String(bytes, 0, lengthInC(), ISO_8859_1);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LuaString that && Arrays.equals(bytes, that.bytes);
    }

    /** This function decides the order in which {@code pairs} gives a table's keys. */
    @Override
    public int hashCode() {
        return hash != 0 ? hash : computeHash();
    }

    @Override
    public String toString() {
        return new String(bytes, ISO_8859_1);
    }

    /** The hash if it has been computed, and otherwise 0. */
    int knownHash() {
        return hash;
    }

    /** Like {@link #equals}, but quick for unequal strings whose hashes have been computed. */
    boolean isSameKey(LuaString other) {
        return hashCode() == other.hashCode() && Arrays.equals(bytes, other.bytes);
    }

    @Override
    String typeName() {
        return "string";
    }

    @Override
    boolean isString() {
        return true;
    }

    @Override
    boolean isShared() {
        return true;
    }

    @Override
    long visit(Reachability walk) {
        return (long) OVERHEAD + bytes.length;
    }

    private int computeHash() {
        int computed = bytes.length;
        for (int index = bytes.length - 1; index >= 0; index--) {
            computed ^= (computed << 5) + (computed >>> 2) + (bytes[index] & 0xff);
        }
        hash = computed;
        return computed;
    }
}
