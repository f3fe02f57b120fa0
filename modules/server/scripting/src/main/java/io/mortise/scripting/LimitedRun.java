package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.setting.Setting;
import io.mortise.lua.runtime.Host;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryLimitException;
import io.mortise.lua.runtime.Values;
import io.mortise.spi.SystemServer;
import org.jspecify.annotations.Nullable;

/** Lua code that runs within {@code script-memory-limit} and the room in the Java heap. */
abstract class LimitedRun implements Host {
    /** Only trying tells whether the heap has room for an allocation of this size. */
    private static final int LARGE_ALLOCATION = 4 << 20;

    final SystemServer server;
    private final Setting<Long> memoryLimit;

    LimitedRun(Setting<Long> memoryLimit, SystemServer server) {
        this.memoryLimit = memoryLimit;
        this.server = server;
    }

    @Override
    public final long memoryLimit() {
        return memoryLimit.get();
    }

    @Override
    public final boolean hasRoomFor(long bytes) {
        if (bytes < LARGE_ALLOCATION) {
            return !server.memory().isHeapExhausted();
        }
        try {
            return server.memory().newBuffer(bytes).length == bytes;
        } catch (CommandException noRoom) {
            return false;
        }
    }

    /** The error for what has ended the code. */
    final Bytes errorFor(Interpreter lua, Throwable cause) {
        if (cause instanceof LuaError error) {
            return describe(lua, error.value());
        }
        if (cause instanceof MemoryLimitException limit && !limit.isHeapFull()) {
            return Bytes.of("ERR Lua needs more memory than the script-memory-limit of " + memoryLimit() + " bytes");
        }
        return Bytes.of(
                cause instanceof Stopped stopped
                        ? stopped.reason
                        : "OOM the Java heap has no room for the script's data");
    }

    private static Bytes describe(Interpreter lua, @Nullable Object value) {
        if (!(value instanceof LuaTable table)) {
            return Bytes.wrap(("ERR " + Values.describe(value).toCString()).getBytes(ISO_8859_1));
        }
        LuaString text = Values.toText(errorField(lua, table));
        return text == null ? Bytes.of("ERR unknown error") : ReplyFields.asCString(text);
    }

    /** The field may come from a metamethod, which may fail in any way itself. */
    private static @Nullable Object errorField(Interpreter lua, LuaTable error) {
        try {
            return lua.index(error, ReplyFields.ERROR);
        } catch (LuaError | Stopped | MemoryLimitException e) {
            return null;
        }
    }

    /** Ends the code from within a poll. Lua cannot catch it. */
    static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final String reason;

        Stopped(String reason) {
            super(reason, null, false, false);
            this.reason = reason;
        }
    }
}
