package io.mortise.scripting.lua;

import static party.iroiro.luajava.lua51.Lua51Consts.LUA_REGISTRYINDEX;

import io.mortise.api.command.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongSupplier;
import party.iroiro.luajava.JFunction;
import party.iroiro.luajava.Lua;
import party.iroiro.luajava.lua51.Lua51;
import party.iroiro.luajava.lua51.Lua51Natives;

/**
 * A native Lua state with the sandbox set up, and what the stacks of all its coroutines share.
 *
 * <p>luajava cannot push bytes, only text. So Java writes them into the memory of one Lua string, the inbox, and has
 * Lua take a substring. Lua finds equal strings by their bytes; the inbox ends in a secret, so none ever equals it.
 */
final class LuaState implements AutoCloseable {

    static final int INBOX_CAPACITY = 8192;

    final Lua51Natives natives;
    final ByteBuffer inbox;
    final int inboxReference;
    final LongSupplier memoryLimit;
    final LuaStack stack;

    /** The registry's references to the routines, and to the names of fields. */
    final int[] routines = new int[SandboxFunction.values().length];

    final Map<String, Integer> names = new HashMap<>();

    private final Lua51 lua = NativeLibrary.open();
    private final long pointer = lua.getPointer();

    LuaState(List<Namespace> namespaces, LongSupplier memoryLimit) {
        this.natives = (Lua51Natives) lua.getLuaNatives();
        this.memoryLimit = memoryLimit;
        this.stack = new LuaStack(this, pointer);
        List.of("string", "table", "math", "os", "debug").forEach(lua::openLibrary);

        lua.load(sandbox(), "=sandbox");
        lua.newTable();
        namespaces.forEach(this::define);
        lua.push(" ".repeat(INBOX_CAPACITY) + UUID.randomUUID());
        this.inbox = (ByteBuffer) natives.luaJ_todirectbuffer(pointer, -1);
        this.inboxReference = stack.keep(-1);
        natives.lua_pushlightuserdata(pointer, 0);
        lua.pCall(3, 1);

        for (SandboxFunction routine : SandboxFunction.values()) {
            lua.getField(-1, routine.field);
            routines[routine.ordinal()] = natives.luaL_ref(pointer, LUA_REGISTRYINDEX);
        }
        stack.dropAbove(0);
    }

    @Override
    public void close() {
        stack.push(SandboxFunction.DISARM);
        stack.call(0, 0);
        lua.close();
    }

    private void define(Namespace namespace) {
        lua.newTable();
        namespace.functions().forEach((name, builtin) -> {
            JFunction function = thread -> invoke(builtin, thread);
            lua.push(function);
            lua.setField(-2, name);
        });
        namespace.constants().forEach((name, value) -> {
            lua.push(value, Lua.Conversion.FULL);
            lua.setField(-2, name);
        });
        lua.setField(-2, namespace.name());
    }

    /** A negative result has luajava raise the value on top of the stack, once Java's frames are gone. */
    @SuppressWarnings("ReferenceEquality")
    private int invoke(Builtin builtin, Lua thread) {
        try {
            return call(builtin, thread == lua ? stack : new LuaStack(this, thread.getPointer()));
        } catch (LuaError e) {
            return -1;
        } finally {
            if (thread != lua) {
                thread.close(); // Only luajava's handle, which would keep the coroutine alive for ever.
            }
        }
    }

    private static int call(Builtin builtin, LuaStack arguments) {
        try {
            return builtin.call(arguments);
        } catch (CommandException e) {
            throw arguments.errorReply(e.getMessage());
        } catch (OutOfMemoryError | StackOverflowError e) {
            throw arguments.error("not enough memory");
        }
    }

    private static ByteBuffer sandbox() {
        try (InputStream source = Objects.requireNonNull(LuaState.class.getResourceAsStream("sandbox.lua"))) {
            byte[] bytes = source.readAllBytes();
            return ByteBuffer.allocateDirect(bytes.length).put(bytes).flip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
