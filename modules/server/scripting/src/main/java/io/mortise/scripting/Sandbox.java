package io.mortise.scripting;

import io.mortise.lua.library.BaseLibrary;
import io.mortise.lua.library.CoroutineLibrary;
import io.mortise.lua.library.Library;
import io.mortise.lua.library.MathLibrary;
import io.mortise.lua.library.StringLibrary;
import io.mortise.lua.library.TableLibrary;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.Values;
import io.mortise.scripting.library.BitLibrary;
import io.mortise.scripting.library.JsonLibrary;
import io.mortise.scripting.library.MessagePackLibrary;
import io.mortise.scripting.library.StructLibrary;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What scripts see: read-only tables, which all threads share. {@code KEYS}, {@code ARGV} and {@code _G} differ from run
 * to run, so they are not in the table of globals, and come from the {@link ScriptRun}.
 */
final class Sandbox {
    static final LuaString KEYS = LuaString.of("KEYS");
    static final LuaString ARGV = LuaString.of("ARGV");
    static final LuaString ALL_GLOBALS = LuaString.of("_G");

    private static final LuaTable STRICT = new Library()
            .function("__index", Sandbox::refuseUnknownGlobal)
            .table()
            .freeze();
    private static final LuaTable STRING = freeze(StringLibrary.create());

    static final LuaTable STRING_METATABLE = StringLibrary.metatable(STRING).freeze();

    static final LuaTable GLOBALS = strict(BaseLibrary.create()
            .value("getfenv", null)
            .value("setfenv", null)
            .function("pcall", RedisApi::protectedCall)
            .value("string", STRING)
            .value("table", freeze(TableLibrary.create()))
            .value("math", freeze(MathLibrary.create()))
            .value("coroutine", freeze(CoroutineLibrary.create()))
            .value("os", freeze(new Library().function("clock", Sandbox::clock)))
            .value("bit", freeze(BitLibrary.create()))
            .value("cjson", freeze(JsonLibrary.create()))
            .value("cmsgpack", freeze(MessagePackLibrary.create()))
            .value("struct", freeze(StructLibrary.create()))
            .value("redis", freeze(RedisApi.create()))
            .table());

    /** All that a function library sees while it is being loaded. */
    static final LuaTable LOADING_GLOBALS = strict(
            new Library().value("redis", strict(LibraryLoader.api().table())).table());

    /** The keys of those tables and of replies, for the compiler. */
    static final Map<String, LuaString> KNOWN_KEYS = knownKeys();

    private static final long START_NANOS = System.nanoTime();

    private Sandbox() {}

    /** The value of {@code _G}: a copy of the globals, with itself and with the run's own, which may be null. */
    static LuaTable allGlobals(MemoryAccount memory, @Nullable LuaTable keys, @Nullable LuaTable arguments) {
        LuaTable all = new LuaTable(memory);
        for (int position = GLOBALS.nextPosition(0); position >= 0; position = GLOBALS.nextPosition(position + 1)) {
            all.set(GLOBALS.keyAt(position), GLOBALS.valueAt(position));
        }
        all.set(ALL_GLOBALS, all);
        all.set(KEYS, keys);
        all.set(ARGV, arguments);
        return strict(all);
    }

    private static LuaTable freeze(Library library) {
        return library.table().freeze();
    }

    private static LuaTable strict(LuaTable table) {
        table.setMetatable(STRICT);
        return table.freeze();
    }

    private static int refuseUnknownGlobal(Invocation call) {
        LuaString name = Values.toText(call.get(2));
        throw call.error(
                name == null
                        ? "Second argument to luaProtectedTableError must be a string or number"
                        : "Script attempted to access nonexistent global variable '" + name.toCString() + "'");
    }

    /** Seconds since the first script. Only the difference between two readings means anything. */
    private static int clock(Invocation call) {
        return call.result((double) TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - START_NANOS) / 1e6);
    }

    private static Map<String, LuaString> knownKeys() {
        Map<String, LuaString> keys = new HashMap<>();
        addKeys(GLOBALS, keys);
        Stream.of(KEYS, ARGV, ReplyFields.OK, ReplyFields.ERROR).forEach(key -> keys.put(key.toString(), key));
        return Map.copyOf(keys);
    }

    private static void addKeys(LuaTable table, Map<String, LuaString> keys) {
        for (int position = table.nextPosition(0); position >= 0; position = table.nextPosition(position + 1)) {
            if (table.keyAt(position) instanceof LuaString key) {
                keys.putIfAbsent(key.toString(), key);
            }
            if (table.valueAt(position) instanceof LuaTable library) {
                addKeys(library, keys);
            }
        }
    }
}
