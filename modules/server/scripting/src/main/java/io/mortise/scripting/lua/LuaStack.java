package io.mortise.scripting.lua;

import static party.iroiro.luajava.lua51.Lua51Consts.LUA_GCCOUNT;
import static party.iroiro.luajava.lua51.Lua51Consts.LUA_REGISTRYINDEX;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import party.iroiro.luajava.lua51.Lua51Natives;

/**
 * The stack of one Lua thread. Positions count up from 1, or down from -1 at the top. No metamethod is ever run.
 *
 * <p>Lua raises errors with {@code longjmp}, which must never cross a Java frame, and making any object may raise one,
 * since it may start a collection. So this class has the sandbox's routines make all objects, in protected calls, and
 * throws {@link LuaError} if they fail.
 */
public final class LuaStack {

    /** Room for a level of a nested value, and for a routine's call on top of it. */
    private static final int SLOTS_PER_LEVEL = 8;

    /** As many as fit the stack that every function starts with. */
    private static final int FEW_WORDS = 12;

    private static final int STORES_PER_POLL = 1 << 16;

    private final LuaState state;
    private final Lua51Natives lua;
    private final long thread;
    private int stores;

    LuaStack(LuaState state, long thread) {
        this.state = state;
        this.lua = state.natives;
        this.thread = thread;
    }

    public int size() {
        return lua.lua_gettop(thread);
    }

    public void dropAbove(int position) {
        lua.lua_settop(thread, position);
    }

    public void pop() {
        dropAbove(-2);
    }

    /** Makes room to read or build one more value, and tells whether there is any. */
    public boolean hasRoom() {
        return lua.lua_checkstack(thread, SLOTS_PER_LEVEL) != 0;
    }

    public void requireRoom() {
        if (!hasRoom()) {
            throw error("stack overflow");
        }
    }

    public LuaType type(int position) {
        return LuaType.of(lua.lua_type(thread, position));
    }

    public boolean isTrue(int position) {
        return lua.lua_toboolean(thread, position) != 0;
    }

    /** Whether it is a number, or a string that reads as one. */
    public boolean isNumeric(int position) {
        return lua.lua_isnumber(thread, position) != 0;
    }

    /** The number, or 0 if the value is not numeric. */
    public double number(int position) {
        return lua.lua_tonumber(thread, position);
    }

    /** A copy of a value that is a string. */
    public Bytes string(int position) {
        ByteBuffer view = (ByteBuffer) lua.luaJ_todirectbuffer(thread, position);
        byte[] bytes = new byte[view.capacity()];
        view.get(bytes);
        return Bytes.wrap(bytes);
    }

    public double numberArgument(int position) {
        double number = number(position);
        if (number == 0 && !isNumeric(position)) {
            throw wrongType(position, LuaType.NUMBER);
        }
        return number;
    }

    public long integerArgument(int position, long ifAbsent) {
        return type(position).isAbsent() ? ifAbsent : (long) numberArgument(position);
    }

    /** A string, or a number as Lua writes it. */
    public Bytes stringArgument(int position) {
        LuaType type = type(position);
        if (type == LuaType.STRING) {
            return string(position);
        }
        if (type != LuaType.NUMBER) {
            throw wrongType(position, LuaType.STRING);
        }
        double number = number(position);
        push(SandboxFunction.TO_STRING);
        push(number);
        call(1, 1);
        return popString();
    }

    /** The number as C's {@code printf} writes it. */
    public Bytes format(String constantFormat, double number) {
        push(SandboxFunction.FORMAT);
        pushName(constantFormat);
        push(number);
        call(2, 1);
        return popString();
    }

    public void pushNil() {
        lua.lua_pushnil(thread);
    }

    /** Pushes {@code cjson.null}. */
    public void pushNull() {
        lua.lua_pushlightuserdata(thread, 0);
    }

    public void push(boolean value) {
        lua.lua_pushboolean(thread, value ? 1 : 0);
    }

    public void push(double number) {
        lua.lua_pushnumber(thread, number);
    }

    public void push(Bytes string) {
        if (string.length() > LuaState.INBOX_CAPACITY) {
            pushInPieces(string);
            return;
        }
        state.inbox.put(0, string.array(), string.offset(), string.length());
        push(SandboxFunction.SLICE);
        pushKept(state.inboxReference);
        push(1);
        push(string.length());
        call(3, 1);
    }

    /** Pushes a constant string, which is kept for good. */
    public void pushName(String name) {
        Integer kept = state.names.get(name);
        if (kept != null) {
            pushKept(kept);
        } else {
            push(Bytes.of(name));
            state.names.put(name, keep(-1));
        }
    }

    public void pushTable() {
        requireRoom();
        push(SandboxFunction.NEW_TABLE);
        call(0, 1);
    }

    /** Pushes a table of one field. */
    public void pushTable(String name, Bytes value) {
        if (value.length() > LuaState.INBOX_CAPACITY) {
            pushTable();
            pushName(name);
            push(value);
            store();
            return;
        }
        push(SandboxFunction.NEW_FIELD);
        pushName(name);
        state.inbox.put(0, value.array(), value.offset(), value.length());
        push(value.length());
        call(2, 1);
    }

    /**
     * Pushes what an entry point makes a program's keys and arguments of, and returns how many values that is. The
     * stack must be nearly empty. Strings that are few and short are left in the inbox, which spares calls into Lua.
     */
    int pushWords(List<Bytes> keys, List<Bytes> arguments) {
        if (keys.size() + arguments.size() > FEW_WORDS || length(keys) + length(arguments) > LuaState.INBOX_CAPACITY) {
            pushList(keys);
            pushList(arguments);
            return 2;
        }
        push(keys.size());
        int keyBytes = pushEnds(keys, 0);
        push(false);
        push(keyBytes);
        pushEnds(arguments, keyBytes);
        return keys.size() + arguments.size() + 3;
    }

    private static long length(List<Bytes> strings) {
        long length = 0;
        for (Bytes string : strings) {
            length += string.length();
        }
        return length;
    }

    /** Writes the strings into the inbox from there on, pushes where each ends, and returns where the last does. */
    private int pushEnds(List<Bytes> strings, int start) {
        int end = start;
        for (Bytes string : strings) {
            state.inbox.put(end, string.array(), string.offset(), string.length());
            end += string.length();
            push(end);
        }
        return end;
    }

    private void pushList(List<Bytes> strings) {
        pushTable();
        for (int index = 0; index < strings.size(); index++) {
            push(strings.get(index));
            store(index + 1);
        }
    }

    /** Pops a value into the table below it. */
    public void store(int index) {
        lua.lua_rawseti(thread, -2, index);
        pollNowAndThen();
    }

    /** Throws if the value on top cannot be a key. */
    public void checkKey() {
        LuaType key = type(-1);
        if (key == LuaType.NIL || (key == LuaType.NUMBER && Double.isNaN(number(-1)))) {
            throw error("table index is " + (key == LuaType.NIL ? "nil" : "NaN"));
        }
    }

    /** Pops a value and its key into the table below them. The key must be a string, or {@linkplain #checkKey checked}. */
    public void store() {
        lua.lua_rawset(thread, -3);
        pollNowAndThen();
    }

    /** Pushes an element of the table, and returns its type. */
    public LuaType pushElement(int table, int index) {
        lua.lua_rawgeti(thread, table, index);
        return type(-1);
    }

    /** Pushes a field of the table at a positive position, and returns its type. */
    public LuaType pushField(int table, String name) {
        pushName(name);
        lua.lua_rawget(thread, table);
        return type(-1);
    }

    /** Pushes the field only if it has that type, and tells whether it did. */
    public boolean pushFieldIf(int table, String name, LuaType wanted) {
        boolean fits = pushField(table, name) == wanted;
        if (!fits) {
            pop();
        }
        return fits;
    }

    public int countEntries(int table) {
        int[] count = {0};
        forEach(table, (key, value) -> count[0]++);
        return count[0];
    }

    /** Runs the action for each entry of the table at a positive position, with the key and value on top. */
    public void forEach(int table, EntryAction action) {
        requireRoom();
        pushNil();
        int key = size();
        while (lua.lua_next(thread, table) != 0) {
            action.accept(key, key + 1);
            dropAbove(key);
        }
    }

    /** Moves the value on top down to the position. */
    public void moveTo(int position) {
        lua.lua_insert(thread, position);
    }

    /** Returns a reference that keeps the value until {@link Interpreter#release}. */
    public int keep(int position) {
        lua.lua_pushvalue(thread, position);
        return lua.luaL_ref(thread, LUA_REGISTRYINDEX);
    }

    /** The most memory that the interpreter may take, in bytes. */
    public long memoryLimit() {
        return state.memoryLimit.getAsLong();
    }

    /** An error that names the script's line, as those of Lua's libraries do. */
    public LuaError error(String message) {
        dropAbove(0);
        push(SandboxFunction.LOCATE);
        push(Bytes.of(message));
        call(1, 1);
        return new LuaError();
    }

    public LuaError badArgument(int position, String reason) {
        dropAbove(0);
        push(SandboxFunction.BAD_ARGUMENT);
        push(position);
        push(Bytes.of(reason));
        call(2, 1);
        return new LuaError();
    }

    /** An error whose value is the table for an error reply. The message starts with the error's code. */
    LuaError errorReply(String message) {
        dropAbove(0);
        pushTable("err", Bytes.of(message));
        return new LuaError();
    }

    void push(SandboxFunction routine) {
        pushKept(state.routines[routine.ordinal()]);
    }

    void pushKept(int reference) {
        lua.lua_rawgeti(thread, LUA_REGISTRYINDEX, reference);
    }

    void release(int reference) {
        lua.luaL_unref(thread, LUA_REGISTRYINDEX, reference);
    }

    void call(int arguments, int results) {
        call(arguments, results, 0);
    }

    /** Calls with the error handler at that position. */
    void call(int arguments, int results, int handler) {
        if (lua.lua_pcall(thread, arguments, results, handler) != 0) {
            throw new LuaError();
        }
    }

    long usedMemory() {
        return 1024L * lua.lua_gc(thread, LUA_GCCOUNT, 0);
    }

    private Bytes popString() {
        Bytes string = string(-1);
        pop();
        return string;
    }

    private void pushInPieces(Bytes string) {
        push(SandboxFunction.JOIN);
        pushTable();
        for (int from = 0, piece = 1; from < string.length(); piece++) {
            int to = from + Math.min(LuaState.INBOX_CAPACITY, string.length() - from);
            push(string.slice(from, to));
            store(piece);
            from = to;
        }
        call(1, 1);
    }

    /** A table grows without Lua running, so the limits would go unchecked. */
    private void pollNowAndThen() {
        if (++stores % STORES_PER_POLL == 0) {
            push(SandboxFunction.POLL);
            call(0, 0);
        }
    }

    private LuaError wrongType(int position, LuaType expected) {
        return badArgument(
                position, expected.label() + " expected, got " + type(position).label());
    }

    /** Takes the positions of a key and its value. It must leave the key as it is. */
    @FunctionalInterface
    public interface EntryAction {
        void accept(int key, int value);
    }
}
