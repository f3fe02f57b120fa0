package io.mortise.scripting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.lua.library.Library;
import io.mortise.lua.runtime.Dispatcher;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaClosure;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.MemoryLimitException;
import io.mortise.lua.runtime.Prototype;
import io.mortise.lua.runtime.Values;
import io.mortise.spi.SystemServer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs one library's code, and collects the functions that it passes to {@code redis.register_function}. */
final class LibraryLoader extends LimitedRun {
    private static final long TIMEOUT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Time alone would refuse a short library on a machine that stalls. */
    private static final int MIN_POLLS = 2000;

    private static final Set<String> NAMED_ARGUMENTS = Set.of("function_name", "callback", "description", "flags");

    private final Map<String, CompiledScript> registered = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final ScriptRunner runner;
    private final boolean hasTimeLimit;
    private final long started = System.nanoTime();
    private long polls;

    /** A library that has been accepted before, perhaps by a faster machine, has no time limit. */
    LibraryLoader(ScriptRunner runner, SystemServer server, boolean hasTimeLimit) {
        super(runner.memoryLimit, server);
        this.runner = runner;
        this.hasTimeLimit = hasTimeLimit;
    }

    /** The table {@code redis} that a library sees while it is being loaded. */
    static Library api() {
        return RedisApi.basics().function("register_function", RedisApi.raising(LibraryLoader::register));
    }

    List<CompiledScript> load(Shebang shebang, MemoryAccount memory) {
        Prototype code = new Compilation(runner, server)
                .compile(shebang.code(), "@user_function", "ERR Error compiling function: ")
                .code();
        Interpreter lua = Dispatcher.newInterpreter(this, memory, Sandbox.LOADING_GLOBALS, Sandbox.STRING_METATABLE);
        try {
            memory.allocate(code.size());
            lua.call(new LuaClosure(code));
        } catch (LuaError | Stopped | MemoryLimitException | OutOfMemoryError e) {
            throw CommandException.quoting("ERR Error registering functions: %s", errorFor(lua, e));
        } finally {
            lua.close();
        }
        if (registered.isEmpty()) {
            throw new CommandException("ERR No functions registered");
        }
        return List.copyOf(registered.values());
    }

    @Override
    public void poll() {
        if (hasTimeLimit && ++polls > MIN_POLLS && System.nanoTime() - started > TIMEOUT_NANOS) {
            throw new Stopped("ERR FUNCTION LOAD timeout");
        }
        if (!hasTimeLimit && server.isStopping()) {
            throw new Stopped("ERR the server is shutting down");
        }
    }

    @Override
    public Iterable<?> keptValues() {
        return registered.values().stream().map(CompiledScript::code).toList();
    }

    private static int register(Invocation call) {
        if (!(call.interpreter().host() instanceof LibraryLoader loader)) {
            throw new CommandException("ERR redis.register_function can only be called on FUNCTION LOAD command");
        }
        require(call.count() == 1 || call.count() == 2, "wrong number of arguments to redis.register_function");
        if (call.count() == 1) {
            loader.registerNamed(call);
        } else {
            require(Values.isText(call.get(1)), "first argument to redis.register_function must be a string");
            require(
                    call.get(2) instanceof LuaFunction,
                    "second argument to redis.register_function must be a function");
            loader.add(text(call.get(1)), call.function(2), Set.of(), null);
        }
        call.memory().allocate(256);
        return 0;
    }

    private void registerNamed(Invocation call) {
        require(
                call.get(1) instanceof LuaTable,
                "calling redis.register_function with a single argument is only applicable to Lua table"
                        + " (representing named arguments).");
        LuaTable named = call.table(1);
        for (int position = named.nextPosition(0); position >= 0; position = named.nextPosition(position + 1)) {
            Object key = named.keyAt(position);
            require(Values.isText(key), "named argument key given to redis.register_function is not a string");
            require(NAMED_ARGUMENTS.contains(text(key)), "unknown argument given to redis.register_function");
        }
        Object name = named.get(LuaString.of("function_name"));
        Object callback = named.get(LuaString.of("callback"));
        Object description = named.get(LuaString.of("description"));
        Object flags = named.get(LuaString.of("flags"));
        require(name != null, "redis.register_function must get a function name argument");
        require(Values.isText(name), "function_name argument given to redis.register_function must be a string");
        require(callback != null, "redis.register_function must get a callback argument");
        require(
                callback instanceof LuaFunction,
                "callback argument given to redis.register_function must be a function");
        require(
                description == null || Values.isText(description),
                "description argument given to redis.register_function must be a string");
        require(
                flags == null || flags instanceof LuaTable,
                "flags argument to redis.register_function must be a table representing function flags");
        add(
                text(name),
                (LuaFunction) requireNonNull(callback),
                flags instanceof LuaTable list ? flags(list) : Set.of(),
                description == null ? null : text(description));
    }

    private static Set<ScriptFlag> flags(LuaTable list) {
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (int index = 1; list.get(index) != null; index++) {
            flags.add(ScriptFlag.named(Bytes.of(text(list.get(index))))
                    .orElseThrow(() -> new CommandException("ERR unknown flag given")));
        }
        return flags;
    }

    private void add(String name, LuaFunction callback, Set<ScriptFlag> flags, @Nullable String description) {
        FunctionLibrary.checkName(name);
        require(!registered.containsKey(name), "Function already exists in the library");
        registered.put(name, new CompiledScript(ScriptKind.FUNCTION, name, callback, flags, description, null));
    }

    private static String text(@Nullable Object value) {
        return Bytes.wrap(Values.describe(value).bytes()).toString();
    }

    private static void require(boolean condition, String error) {
        if (!condition) {
            throw new CommandException("ERR " + error);
        }
    }
}
