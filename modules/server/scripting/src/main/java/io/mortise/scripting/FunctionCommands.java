package io.mortise.scripting;

import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.scripting.ScriptKind.FUNCTION;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Intent;
import io.mortise.api.command.Tip;
import io.mortise.rdb.LibraryDump;
import io.mortise.scripting.FunctionRegistry.ConflictPolicy;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.NamedState;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that call functions, and those that change their libraries. */
final class FunctionCommands {

    private final ScriptRunner runner;
    private final FunctionRegistry registry;
    private final Supplier<SystemServer> server;

    FunctionCommands(ScriptRunner runner, FunctionRegistry registry, Supplier<SystemServer> server) {
        this.runner = runner;
        this.registry = registry;
        this.server = server;
    }

    List<Command> commands() {
        FunctionListCommands listing = new FunctionListCommands(runner, registry);
        return List.of(
                runCommand("FCALL", "function")
                        .summary("Runs a library's function as one step.")
                        .intent(this::intent)
                        .handler(current(this::call)),
                runCommand("FCALL_RO", "function")
                        .summary("Runs a function that is flagged no-writes.")
                        .handler(current(this::call)),
                change("LOAD", "[REPLACE] function-code")
                        .summary("Adds a library, and returns its name.")
                        .arity(-3)
                        .flags(DENY_OOM)
                        .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
                        .handler(current(this::load)),
                change("RESTORE", "serialized-value [FLUSH | APPEND | REPLACE]")
                        .summary("Adds the libraries of a dump.")
                        .arity(-3)
                        .flags(DENY_OOM)
                        .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
                        .handler(current(this::restore)),
                change("DELETE", "library-name")
                        .summary("Deletes a library.")
                        .arity(3)
                        .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
                        .handler(current(this::delete)),
                change("FLUSH", "[ASYNC | SYNC]")
                        .summary("Deletes every library.")
                        .arity(-2)
                        .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
                        .handler(this::flush),
                FUNCTION.subcommand("DUMP", "")
                        .summary("Returns all libraries in the form that FUNCTION RESTORE takes.")
                        .arity(2)
                        .handler(call -> call.reply()
                                .bulk(LibraryDump.write(SystemServer.of(call)
                                        .state(NamedState.FUNCTION_LIBRARIES)
                                        .all()
                                        .values()))),
                FUNCTION.subcommand("LIST", "[LIBRARYNAME library-name-pattern:pattern] [WITHCODE]")
                        .summary("Describes the libraries and their functions.")
                        .arity(-2)
                        .flags(LONG_RUNNING)
                        .tips(Tip.UNORDERED)
                        .handler(current(listing::list)),
                FUNCTION.subcommand("STATS", "")
                        .summary("Shows the function that is running, and counts libraries and functions.")
                        .arity(2)
                        .flags(ALLOW_BUSY, LONG_RUNNING)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE)
                        .handler(listing::stats),
                FUNCTION.killCommand(runner, "Ends a function that runs too long and has not written."));
    }

    /** A function always takes the gate, because the variables of its library are shared among its calls. */
    private Command.Builder runCommand(String name, String program) {
        return ScriptKind.runCommand(name, program)
                .endsSoon(request -> CompiledScript.endsSoon(registry.find(request.bytes(1))))
                .allowsStale(request -> CompiledScript.allowsStale(findCurrent(request)));
    }

    private static Command.Builder change(String name, String syntax) {
        return FUNCTION.subcommand(name, syntax).flags(WRITE, VERBATIM, LONG_RUNNING);
    }

    /** Has the catalog brought up to date before the handler runs. */
    private Handler current(Handler handler) {
        return call -> {
            registry.refresh(SystemServer.of(call));
            handler.handle(call);
        };
    }

    private void call(Call call) {
        CompiledScript function = registry.find(call.bytes(1));
        if (function == null) {
            throw new CommandException("ERR Function not found");
        }
        runner.run(call, function, FUNCTION.keyCount(call), registry.memory());
    }

    private Intent intent(Arguments request) {
        CompiledScript function = findCurrent(request);
        return ScriptFlag.intent(function == null ? null : function.flags());
    }

    /** Runs on several threads at once, and beside {@code INFO}, so it locks the libraries, which it may recompile. */
    private @Nullable CompiledScript findCurrent(Arguments request) {
        synchronized (registry) {
            registry.refresh(server.get());
            return registry.find(request.bytes(1));
        }
    }

    private void load(Call call) {
        int last = call.count() - 1;
        for (int position = 2; position < last; position++) {
            if (!call.is(position, "REPLACE")) {
                throw CommandException.quoting("ERR Unknown option given: %s", call.bytes(position));
            }
        }
        registry.install(call, List.of(call.bytes(last)), last > 2 ? ConflictPolicy.REPLACE : ConflictPolicy.CREATE);
        SystemCall.of(call).recordChange();
        call.reply().bulk(FunctionLibrary.nameIn(FunctionLibrary.shebangOf(call.bytes(last))));
    }

    private void restore(Call call) {
        if (call.count() > 4) {
            throw CommandException.badSubcommand(call);
        }
        Bytes option = call.count() == 4 ? call.bytes(3) : Bytes.of("APPEND");
        ConflictPolicy policy = Stream.of(ConflictPolicy.FLUSH, ConflictPolicy.APPEND, ConflictPolicy.REPLACE)
                .filter(candidate -> option.is(candidate.name()))
                .findFirst()
                .orElseThrow(() -> new CommandException(
                        "ERR Wrong restore policy given, value should be either FLUSH, APPEND or REPLACE."));
        registry.install(call, LibraryDump.read(call.bytes(2)), policy);
        changed(call);
    }

    private void delete(Call call) {
        if (!registry.delete(SystemServer.of(call), call.bytes(2).toString())) {
            throw new CommandException("ERR Library not found");
        }
        changed(call);
    }

    private void flush(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        FUNCTION.checkFlushOption(call);
        SystemServer server = SystemServer.of(call);
        server.state(NamedState.FUNCTION_LIBRARIES).replaceAll(Map.of());
        registry.refresh(server);
        changed(call);
    }

    private static void changed(Call call) {
        SystemCall.of(call).recordChange();
        call.reply().ok();
    }
}
