package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.NamedState;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The compiled form of the libraries whose sources the server holds. The sources can change at any time, as when data
 * is loaded, so every use starts with {@link #refresh}. A caller that does not hold the gate must hold this object's
 * monitor, except for {@link #find}.
 */
final class FunctionRegistry {

    private static final Logger LOG = LoggerFactory.getLogger(FunctionRegistry.class);

    private final ScriptRunner runner;

    private final Map<String, FunctionLibrary> libraries = new TreeMap<>();

    /** By their names in lower case. */
    private final Map<String, Registered> functions = new ConcurrentHashMap<>();

    /** All libraries share one account, which keeps their functions. */
    private final MemoryAccount memory = new MemoryAccount((Iterable<LuaFunction>) this::callbacks);

    private long version;

    FunctionRegistry(ScriptRunner runner) {
        this.runner = runner;
    }

    /** Compiles the server's libraries if they have changed. One that fails is kept, without functions. */
    void refresh(SystemServer server) {
        if (version == server.state(NamedState.FUNCTION_LIBRARIES).version()) {
            return;
        }
        libraries.clear();
        functions.clear();

        server.state(NamedState.FUNCTION_LIBRARIES).all().forEach((name, source) -> {
            try {
                Shebang shebang = FunctionLibrary.shebangOf(source);
                add(new FunctionLibrary(name, source, new LibraryLoader(runner, server, false).load(shebang, memory)));
            } catch (CommandException e) {
                LOG.error(
                        "The stored library '{}' cannot be used: {}",
                        name,
                        server.settings().forLog(String.valueOf(e.getMessage())));
                add(new FunctionLibrary(name, source, List.of()));
            }
        });
        version = server.state(NamedState.FUNCTION_LIBRARIES).version();
    }

    Collection<FunctionLibrary> libraries() {
        return libraries.values();
    }

    MemoryAccount memory() {
        return memory;
    }

    int functionCount() {
        return functions.size();
    }

    @Nullable
    CompiledScript find(Bytes name) {
        Registered found = functions.get(name.toString().toLowerCase(Locale.ROOT));
        return found == null ? null : found.function;
    }

    /** Adds all the libraries, or throws and changes nothing. */
    void install(Call call, List<Bytes> sources, ConflictPolicy policy) {
        SystemServer server = SystemServer.of(call);
        Map<String, FunctionLibrary> arriving = new HashMap<>();
        sources.forEach(source -> compile(call, source, arriving, policy));
        checkFunctionNames(arriving, policy);
        List.copyOf(policy == ConflictPolicy.FLUSH ? libraries.keySet() : arriving.keySet())
                .forEach(name -> delete(server, name));
        for (FunctionLibrary library : arriving.values()) {
            add(library);
            server.state(NamedState.FUNCTION_LIBRARIES).replace(library.name(), library.source());
        }
        version = server.state(NamedState.FUNCTION_LIBRARIES).version();
    }

    /** Tells whether the library existed. */
    boolean delete(SystemServer server, String name) {
        FunctionLibrary library = libraries.remove(name);
        if (library == null) {
            return false;
        }
        library.functions().forEach(function -> functions.remove(key(function)));

        server.state(NamedState.FUNCTION_LIBRARIES).replace(name, null);
        version = server.state(NamedState.FUNCTION_LIBRARIES).version();
        return true;
    }

    private void compile(Call call, Bytes source, Map<String, FunctionLibrary> arriving, ConflictPolicy policy) {
        Shebang shebang = FunctionLibrary.shebangOf(source);
        String name = FunctionLibrary.nameIn(shebang);
        if (arriving.containsKey(name) || (policy.refusesKnownNames() && libraries.containsKey(name))) {
            throw new CommandException(
                    "ERR Library " + (policy == ConflictPolicy.APPEND ? name : "'" + name + "'") + " already exists");
        }
        LibraryLoader loader = new LibraryLoader(runner, SystemServer.of(call), !call.isRepeat());
        arriving.put(name, new FunctionLibrary(name, source.copy(), loader.load(shebang, memory)));
    }

    private void checkFunctionNames(Map<String, FunctionLibrary> arriving, ConflictPolicy policy) {
        Map<String, CompiledScript> seen = new HashMap<>();
        for (FunctionLibrary library : arriving.values()) {
            for (CompiledScript function : library.functions()) {
                Registered rival = policy == ConflictPolicy.FLUSH ? null : functions.get(key(function));
                if (seen.put(key(function), function) != null
                        || (rival != null && !arriving.containsKey(rival.library))) {
                    throw new CommandException("ERR Function " + function.name() + " already exists");
                }
            }
        }
    }

    private void add(FunctionLibrary library) {
        libraries.put(library.name(), library);
        library.functions().forEach(function -> functions.put(key(function), new Registered(library.name(), function)));
    }

    private Iterator<LuaFunction> callbacks() {
        return functions.values().stream()
                .map(registered -> registered.function.code())
                .iterator();
    }

    private static String key(CompiledScript function) {
        return function.name().toLowerCase(Locale.ROOT);
    }

    /** What happens to the existing libraries. */
    enum ConflictPolicy {
        /** They stay, and one of the same name is an error. */
        APPEND,
        /** The same, with the error text of {@code FUNCTION LOAD}. */
        CREATE,
        /** Those of the same names go. */
        REPLACE,
        /** All go. */
        FLUSH;

        private boolean refusesKnownNames() {
            return this == APPEND || this == CREATE;
        }
    }

    private record Registered(String library, CompiledScript function) {}
}
