package io.mortise.scripting;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.lua.runtime.Dispatcher;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.lua.runtime.MemoryLimitException;
import io.mortise.lua.runtime.Position;
import io.mortise.spi.SystemCall;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs programs, on any number of threads, and replies with their results. */
final class ScriptRunner {
    private static final Logger LOG = LoggerFactory.getLogger(ScriptRunner.class);
    private static final int LONGEST_QUOTE = 200;

    final Setting<Long> busyThreshold = Setting.of("busy-reply-threshold", Format.integer(0, Long.MAX_VALUE), "5000")
            .summary("The milliseconds after which other clients stop waiting for a script, and get BUSY; 0 is never.")
            .alias("lua-time-limit");
    final Setting<Long> memoryLimit = Setting.of("script-memory-limit", Format.memory(1 << 20, 1L << 40), "256mb")
            .summary("The most memory that Lua may use for one script, for the cached scripts, and for all functions.");

    /** There can be several, because scripts on different keys run side by side. */
    final List<ScriptRun> busyRuns = new CopyOnWriteArrayList<>();

    private long failedRepeats;

    /** One of the busy scripts or functions. Only the commands that run beside those ever see one. */
    @Nullable
    ScriptRun busyRun() {
        return busyRuns.stream().findFirst().orElse(null);
    }

    /** Ends each busy run of that kind that has not written. Throws if there is none. */
    void kill(ScriptKind kind) {
        List<Optional<String>> refusals =
                busyRuns.stream().map(run -> run.kill(kind)).toList();
        if (refusals.stream().allMatch(Optional::isPresent)) {
            throw new CommandException(
                    refusals.isEmpty()
                            ? "NOTBUSY No scripts in execution right now."
                            : refusals.get(0).orElseThrow());
        }
    }

    void run(Call call, CompiledScript program, int keyCount, MemoryAccount memory) {
        if (program.declaresWrites() && call.command().has(Flag.READ_ONLY)) {
            throw new CommandException("ERR Can not execute a script with write flag using *_ro command.");
        }
        if (program.has(ScriptFlag.NO_CLUSTER) && call.server().isClustered()) {
            throw new CommandException("ERR Can not run script on cluster, 'no-cluster' flag is set.");
        }
        ScriptRun run = new ScriptRun(this, SystemCall.of(call), program);
        if (program.declaresWrites()) {
            run.requireRoom();
        }
        Interpreter lua = Dispatcher.newInterpreter(run, memory, Sandbox.GLOBALS, Sandbox.STRING_METATABLE);
        try {
            Object result = run.execute(lua, keyCount);
            if (call.isRepeat()) {
                endRepeat(run);
            } else {
                new LuaToReply(lua, call.reply(), run.protocol).write(result, 0);
            }
        } catch (LuaError | LimitedRun.Stopped | MemoryLimitException | OutOfMemoryError e) {
            fail(run, lua, e);
        } finally {
            lua.close();
            run.end();
        }
    }

    private void fail(ScriptRun run, Interpreter lua, Throwable cause) {
        Position position = Position.BUILTIN.equals(lua.positionAt(0)) ? lua.positionAt(1) : lua.positionAt(0);
        String place = position == null ? "" : ", on " + position.chunkName() + ":" + position.line();
        CommandException error = CommandException.quoting(
                "%s script: %s%s.",
                run.errorFor(lua, cause), Bytes.of(run.program.name()), Bytes.wrap(place.getBytes(ISO_8859_1)));
        if (!run.call.isRepeat() || !(cause instanceof LuaError)) {
            throw error;
        }
        endRepeat(run);
        logFailedRepeat(run.server.settings().forLog(error.getMessage()));
    }

    /**
     * Redis before version 7 can journal a script itself, and does so whenever it has written, even if it then returned
     * or raised an error. So a repeat does not reply with its outcome, which would be taken for damage.
     */
    private static void endRepeat(ScriptRun run) {
        run.requireNoDivergence();
        run.call.reply().nil();
    }

    /** Logs less and less often, because an AOF may hold millions of such scripts. A repeat holds the gate. */
    private void logFailedRepeat(String error) {
        if (Long.bitCount(++failedRepeats) == 1) {
            LOG.warn(
                    "A script from the append-only file or the primary has failed, as it may have at first; its writes"
                            + " stay ({} so far): {}",
                    failedRepeats,
                    error.substring(0, Math.min(error.length(), LONGEST_QUOTE)).replaceAll("\\p{C}", "?"));
        }
    }
}
