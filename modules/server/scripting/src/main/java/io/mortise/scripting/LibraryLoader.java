package io.mortise.scripting;

import io.mortise.api.command.CommandException;
import io.mortise.scripting.lua.Interpreter;
import io.mortise.scripting.lua.LuaException;
import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.LuaType;
import io.mortise.scripting.lua.Namespace;
import io.mortise.spi.SystemServer;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Runs a library's code, and collects the functions that it passes to {@code redis.register_function}. */
final class LibraryLoader {

    private static final long TIMEOUT_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** Time alone would refuse a short library on a machine that stalls. */
    private static final int MIN_POLLS = 20;

    private static final Set<String> NAMED_ARGUMENTS = Set.of("function_name", "callback", "description", "flags");

    private final Map<String, CompiledScript> registered = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private boolean loading;

    Namespace namespace() {
        return new Namespace(
                "loading", Map.of("register_function", this::register, "log", RedisApi::log), RedisApi.BASIC_CONSTANTS);
    }

    /** Gives a client's library the time that it may take, from now. */
    static Interpreter.Supervisor timeLimit() {
        long started = System.nanoTime();
        AtomicInteger polls = new AtomicInteger();
        return () -> polls.incrementAndGet() > MIN_POLLS && System.nanoTime() - started > TIMEOUT_NANOS
                ? "ERR FUNCTION LOAD timeout"
                : null;
    }

    /** For a library that has been accepted before, perhaps by a faster machine. */
    static Interpreter.Supervisor noTimeLimit(SystemServer server) {
        return () -> server.isStopping() ? "ERR the server is shutting down" : null;
    }

    /** The caller releases the functions. */
    List<CompiledScript> load(Interpreter interpreter, Shebang shebang, Interpreter.Supervisor limit) {
        int chunk;
        try {
            chunk = interpreter.compile(shebang.code(), "@user_function");
        } catch (LuaException e) {
            throw new CommandException("ERR Error compiling function: " + e.reason());
        }
        loading = true;
        try {
            interpreter.run(Interpreter.Entry.LIBRARY, chunk, List.of(), List.of(), limit, stack -> {});
            if (registered.isEmpty()) {
                throw new CommandException("ERR No functions registered");
            }
            return List.copyOf(registered.values());
        } catch (LuaException e) {
            registered.values().forEach(function -> interpreter.release(function.reference()));
            throw new CommandException("ERR Error registering functions: " + e.reason());
        } finally {
            loading = false;
            registered.clear();
            interpreter.release(chunk);
        }
    }

    private int register(LuaStack stack) {
        require(loading, "redis.register_function can only be called on FUNCTION LOAD command");
        require(stack.size() == 1 || stack.size() == 2, "wrong number of arguments to redis.register_function");
        if (stack.size() == 1) {
            registerNamed(stack);
        } else {
            require(stack.type(1).isText(), "first argument to redis.register_function must be a string");
            require(stack.type(2) == LuaType.FUNCTION, "second argument to redis.register_function must be a function");
            add(stack, 1, 2, Set.of(), null);
        }
        return 0;
    }

    private void registerNamed(LuaStack stack) {
        require(
                stack.type(1) == LuaType.TABLE,
                "calling redis.register_function with a single argument is only applicable to Lua table"
                        + " (representing named arguments).");
        stack.forEach(1, (key, value) -> {
            require(stack.type(key).isText(), "named argument key given to redis.register_function is not a string");
            require(
                    NAMED_ARGUMENTS.contains(stack.stringArgument(key).toString()),
                    "unknown argument given to redis.register_function");
        });
        LuaType name = stack.pushField(1, "function_name");
        LuaType callback = stack.pushField(1, "callback");
        LuaType description = stack.pushField(1, "description");
        LuaType flags = stack.pushField(1, "flags");
        require(!name.isAbsent(), "redis.register_function must get a function name argument");
        require(name.isText(), "function_name argument given to redis.register_function must be a string");
        require(!callback.isAbsent(), "redis.register_function must get a callback argument");
        require(callback == LuaType.FUNCTION, "callback argument given to redis.register_function must be a function");
        require(
                description.isAbsent() || description.isText(),
                "description argument given to redis.register_function must be a string");
        require(
                flags.isAbsent() || flags == LuaType.TABLE,
                "flags argument to redis.register_function must be a table representing function flags");
        add(
                stack,
                2,
                3,
                flags.isAbsent() ? Set.of() : flags(stack, 5),
                description.isAbsent() ? null : stack.stringArgument(4).toString());
    }

    private static Set<ScriptFlag> flags(LuaStack stack, int table) {
        Set<ScriptFlag> flags = EnumSet.noneOf(ScriptFlag.class);
        for (int index = 1; stack.pushElement(table, index) != LuaType.NIL; index++) {
            require(stack.type(-1) == LuaType.STRING, "unknown flag given");
            flags.add(ScriptFlag.named(stack.string(-1))
                    .orElseThrow(() -> new CommandException("ERR unknown flag given")));
            stack.pop();
        }
        return flags;
    }

    private void add(LuaStack stack, int name, int callback, Set<ScriptFlag> flags, @Nullable String description) {
        String text = stack.stringArgument(name).toString();
        FunctionLibrary.checkName(text);
        require(!registered.containsKey(text), "Function already exists in the library");
        registered.put(text, new CompiledScript(ScriptKind.FUNCTION, text, stack.keep(callback), flags, description));
    }

    private static void require(boolean condition, String error) {
        if (!condition) {
            throw new CommandException("ERR " + error);
        }
    }
}
