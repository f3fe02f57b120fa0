package io.mortise.scripting;

import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.STALE;
import static io.mortise.scripting.ScriptKind.SCRIPT;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Intent;
import io.mortise.api.command.Tip;
import java.util.List;

/** The commands that run scripts, and those that look after their cache. */
final class ScriptCommands {

    private final ScriptRunner runner;
    private final ScriptCache cache;

    ScriptCommands(ScriptRunner runner, ScriptCache cache) {
        this.runner = runner;
        this.cache = cache;
    }

    List<Command> commands() {
        return List.of(
                ScriptKind.runCommand("EVAL", "script")
                        .summary("Runs a Lua script as one step.")
                        .intent(request -> ScriptCache.intentOf(request.bytes(1)))
                        .handler(this::eval),
                ScriptKind.runCommand("EVAL_RO", "script")
                        .summary("Runs a Lua script that may not write.")
                        .handler(this::eval),
                ScriptKind.runCommand("EVALSHA", "sha1")
                        .summary("Runs a cached script as one step.")
                        .intent(this::intentOfCached)
                        .endsSoon(request -> cache.isLoopFree(request.bytes(1)))
                        .handler(this::evalSha),
                ScriptKind.runCommand("EVALSHA_RO", "sha1")
                        .summary("Runs a cached script that may not write.")
                        .endsSoon(request -> cache.isLoopFree(request.bytes(1)))
                        .handler(this::evalSha),
                SCRIPT.subcommand("LOAD", "script")
                        .summary("Caches a script until the next flush, and returns its digest.")
                        .arity(3)
                        .flags(STALE, LONG_RUNNING)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(call -> call.reply().bulk(cache.load(call.bytes(2)))),
                SCRIPT.subcommand("EXISTS", "sha1...")
                        .summary("Tells which of the scripts are cached.")
                        .arity(-3)
                        .tips(Tip.ALL_SHARDS, Tip.LOGICAL_AND)
                        .handler(this::exists),
                SCRIPT.subcommand("FLUSH", "[ASYNC | SYNC]")
                        .summary("Empties the cache of scripts.")
                        .arity(-2)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::flush),
                SCRIPT.killCommand(runner, "Ends a script that runs too long and has not written."));
    }

    private void eval(Call call) {
        int keys = SCRIPT.keyCount(call);
        runner.run(call, cache.interpreter, cache.evaluate(call.bytes(1)), keys);
    }

    /** As in Redis, a digest of the wrong length is refused before the count of keys is. */
    private void evalSha(Call call) {
        int keys = call.bytes(1).length() == ScriptDigest.LENGTH ? SCRIPT.keyCount(call) : 0;
        CompiledScript script = cache.find(call.bytes(1));
        if (script == null) {
            throw new CommandException("NOSCRIPT No matching script. Please use EVAL.");
        }
        runner.run(call, cache.interpreter, script, keys);
    }

    /** Threads that queue requests share the gate, and a look-up reorders the cache. */
    private synchronized Intent intentOfCached(Arguments request) {
        CompiledScript script = cache.find(request.bytes(1));
        return ScriptFlag.intent(script == null ? null : script.flags());
    }

    private void exists(Call call) {
        call.reply().array(call.count() - 2L);
        for (int position = 2; position < call.count(); position++) {
            call.reply().oneOrZero(cache.contains(call.bytes(position)));
        }
    }

    private void flush(Call call) {
        SCRIPT.checkFlushOption(call);
        cache.flush();
        call.reply().ok();
    }
}
