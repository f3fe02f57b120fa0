package io.mortise.scripting;

import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.STALE;
import static io.mortise.scripting.ScriptKind.SCRIPT;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Intent;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that run scripts, and those that look after their cache. */
final class ScriptCommands {

    private final ScriptRunner runner;
    private final ScriptCache cache;
    private final Supplier<SystemServer> server;

    ScriptCommands(ScriptRunner runner, ScriptCache cache, Supplier<SystemServer> server) {
        this.runner = runner;
        this.cache = cache;
        this.server = server;
    }

    List<Command> commands() {
        return List.of(
                runCommand("EVAL", "script", cache::findBySource)
                        .allowsStale(request -> ScriptCache.allowsStale(request.bytes(1)))
                        .summary("Runs a Lua script as one step.")
                        .intent(request -> ScriptCache.intentOf(request.bytes(1)))
                        .handler(this::eval),
                runCommand("EVAL_RO", "script", cache::findBySource)
                        .allowsStale(request -> ScriptCache.allowsStale(request.bytes(1)))
                        .summary("Runs a Lua script that may not write.")
                        .handler(this::eval),
                runCommand("EVALSHA", "sha1", cache::find)
                        .allowsStale(this::cachedAllowsStale)
                        .summary("Runs a cached script as one step.")
                        .intent(this::intentOfCached)
                        .handler(this::evalSha),
                runCommand("EVALSHA_RO", "sha1", cache::find)
                        .allowsStale(this::cachedAllowsStale)
                        .summary("Runs a cached script that may not write.")
                        .handler(this::evalSha),
                SCRIPT.subcommand("LOAD", "script")
                        .summary("Caches a script until the next flush, and returns its digest.")
                        .arity(3)
                        .flags(STALE, LONG_RUNNING)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(call -> call.reply().bulk(cache.load(server.get(), call.bytes(2)))),
                SCRIPT.subcommand("EXISTS", "sha1...")
                        .summary("Tells which of the scripts are cached.")
                        .arity(-3)
                        .tips(Tip.ALL_SHARDS, Tip.LOGICAL_AND)
                        .handler(this::exists),
                SCRIPT.subcommand("SHOW", "sha1")
                        .summary("Returns the source of a cached script.")
                        .arity(3)
                        .flags(STALE)
                        .handler(this::show),
                SCRIPT.subcommand("FLUSH", "[ASYNC | SYNC]")
                        .summary("Empties the cache of scripts.")
                        .arity(-2)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::flush),
                SCRIPT.killCommand(runner, "Ends a script that runs too long and has not written."));
    }

    /** A script that is not in the cache takes the gate, under which it is compiled. */
    private Command.Builder runCommand(String name, String program, Function<Bytes, @Nullable CompiledScript> finder) {
        return ScriptKind.runCommand(name, program)
                .endsSoon(request -> CompiledScript.endsSoon(finder.apply(request.bytes(1))))
                .scope(request -> {
                    CompiledScript script = request.count() > 1 ? finder.apply(request.bytes(1)) : null;
                    return script != null && script.usesOnlyItsKeys(server.get().commands())
                            ? Scope.KEYS
                            : Scope.SERVER;
                });
    }

    private void eval(Call call) {
        int keys = SCRIPT.keyCount(call);
        runner.run(call, cache.evaluate(server.get(), call.bytes(1)), keys, new MemoryAccount());
    }

    /** As in Redis, a digest of the wrong length is refused before the count of keys is. */
    private void evalSha(Call call) {
        int keys = call.bytes(1).length() == ScriptDigest.LENGTH ? SCRIPT.keyCount(call) : 0;
        CompiledScript script = cache.find(call.bytes(1));
        if (script == null) {
            throw new CommandException("NOSCRIPT No matching script. Please use EVAL.");
        }
        runner.run(call, script, keys, new MemoryAccount());
    }

    private boolean cachedAllowsStale(Arguments request) {
        return CompiledScript.allowsStale(cache.find(request.bytes(1)));
    }

    private Intent intentOfCached(Arguments request) {
        CompiledScript script = cache.find(request.bytes(1));
        return ScriptFlag.intent(script == null ? null : script.flags());
    }

    private void exists(Call call) {
        call.reply().array(call.count() - 2L);
        for (int position = 2; position < call.count(); position++) {
            call.reply().oneOrZero(cache.find(call.bytes(position)) != null);
        }
    }

    private void show(Call call) {
        Bytes source = cache.sourceOf(call.bytes(2));
        if (source == null) {
            throw new CommandException("NOSCRIPT No matching script.");
        }
        call.reply().bulk(source);
    }

    private void flush(Call call) {
        SCRIPT.checkFlushOption(call);
        cache.flush();
        call.reply().ok();
    }
}
