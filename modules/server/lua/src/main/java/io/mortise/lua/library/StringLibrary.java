package io.mortise.lua.library;

import io.mortise.lua.runtime.Builtin;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.Metamethod;

/** The table {@code string}. */
public final class StringLibrary {
    /** The signature of a precompiled chunk. No such chunk can be loaded, so there is nothing more to dump. */
    private static final LuaString DUMP = LuaString.of("\033Lua");

    private static final int FUNCTIONS = 15;

    private StringLibrary() {}

    public static Library create() {
        Builtin matches = new Builtin(PatternFunctions::matches);
        return new Library(FUNCTIONS)
                .function("byte", StringLibrary::bytes)
                .function("char", StringLibrary::characters)
                .function("dump", StringLibrary::dump)
                .function("find", PatternFunctions::find)
                .function("format", call -> new StringFormatter(call).format())
                .value("gfind", matches)
                .value("gmatch", matches)
                .function("gsub", PatternFunctions::substitute)
                .function("len", call -> call.result(call.string(1).length()))
                .function("lower", call -> changeCase(call, 'A', 'Z'))
                .function("match", PatternFunctions::match)
                .function("rep", StringLibrary::repeat)
                .function("reverse", StringLibrary::reverse)
                .function("sub", StringLibrary::substring)
                .function("upper", call -> changeCase(call, 'a', 'z'));
    }

    /** The metatable of all strings, whose methods are the functions in the table. */
    public static LuaTable metatable(LuaTable functions) {
        LuaTable metatable = new LuaTable(new MemoryAccount());
        metatable.set(Metamethod.INDEX.key(), functions);
        return metatable;
    }

    /** Turns a position that counts from the end into one that counts from the start, and is at least 0. */
    static long fromStart(long position, LuaString string) {
        return position >= 0 ? position : Math.max(0, position + string.length() + 1);
    }

    private static int substring(Invocation call) {
        LuaString string = call.string(1);
        long first = Math.max(1, fromStart(call.longInteger(2), string));
        long last = Math.min(string.length(), fromStart(call.longInteger(3, -1), string));
        return call.result(
                first > last
                        ? LuaString.EMPTY
                        : call.interpreter().newString(string.bytes(), (int) first - 1, (int) (last - first + 1)));
    }

    private static int bytes(Invocation call) {
        LuaString string = call.string(1);
        long start = fromStart(call.longInteger(2, 1), string);
        long last = Math.min(string.length(), fromStart(call.longInteger(3, start), string));
        long first = Math.max(1, start);
        int count = (int) Math.max(0, last - first + 1);
        call.requireRoomFor(count, "string slice too long");
        call.interpreter().work(count >>> 3);
        for (int index = 0; index < count; index++) {
            call.push((double) string.at((int) first - 1 + index));
        }
        return count;
    }

    private static int characters(Invocation call) {
        byte[] bytes = call.interpreter().newBytes(call.count());
        for (int position = 1; position <= bytes.length; position++) {
            int code = call.integer(position);
            if (code < 0 || code > 0xff) {
                throw call.argumentError(position, "invalid value");
            }
            bytes[position - 1] = (byte) code;
        }
        return call.result(LuaString.wrap(bytes));
    }

    private static int changeCase(Invocation call, char first, char last) {
        LuaString string = call.string(1);
        byte[] changed = call.interpreter().newBytes(string.length());
        for (int index = 0; index < changed.length; index++) {
            int character = string.at(index);
            changed[index] = (byte) (character >= first && character <= last ? character ^ ('a' - 'A') : character);
        }
        return call.result(LuaString.wrap(changed));
    }

    private static int repeat(Invocation call) {
        LuaString string = call.string(1);
        byte[] repeated = call.interpreter().newBytes((long) string.length() * Math.max(0, call.integer(2)));
        int filled = Math.min(string.length(), repeated.length);
        System.arraycopy(string.bytes(), 0, repeated, 0, filled);
        while (filled < repeated.length) {
            int more = Math.min(filled, repeated.length - filled);
            System.arraycopy(repeated, 0, repeated, filled, more);
            filled += more;
        }
        return call.result(LuaString.wrap(repeated));
    }

    private static int reverse(Invocation call) {
        LuaString string = call.string(1);
        byte[] reversed = call.interpreter().newBytes(string.length());
        for (int index = 0; index < reversed.length; index++) {
            reversed[index] = string.bytes()[reversed.length - 1 - index];
        }
        return call.result(LuaString.wrap(reversed));
    }

    private static int dump(Invocation call) {
        if (call.function(1) instanceof Builtin) {
            throw call.error("unable to dump given function");
        }
        return call.result(DUMP);
    }
}
