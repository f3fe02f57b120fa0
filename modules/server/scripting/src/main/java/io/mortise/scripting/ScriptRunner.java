package io.mortise.scripting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.scripting.library.BitLibrary;
import io.mortise.scripting.library.JsonLibrary;
import io.mortise.scripting.library.MathRandom;
import io.mortise.scripting.library.MessagePackLibrary;
import io.mortise.scripting.library.StructLibrary;
import io.mortise.scripting.lua.Interpreter;
import io.mortise.scripting.lua.LuaException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs programs, one at a time, and replies with their results. */
final class ScriptRunner {

    private static final Logger LOG = LoggerFactory.getLogger(ScriptRunner.class);
    private static final int LONGEST_QUOTE = 200;

    final Setting<Long> busyThreshold = Setting.of("busy-reply-threshold", Format.integer(0, Long.MAX_VALUE), "5000")
            .summary("The milliseconds after which other clients stop waiting for a script, and get BUSY; 0 is never.")
            .alias("lua-time-limit");
    final Setting<Long> memoryLimit = Setting.of("script-memory-limit", Format.memory(1 << 20, 1L << 40), "256mb")
            .summary("The most memory that Lua may use for scripts, and again for functions.");

    private final JsonLibrary json = new JsonLibrary();
    private final MathRandom mathRandom = new MathRandom();
    private volatile @Nullable ScriptRun current;
    private long failedRepeats;

    /** It costs next to nothing until it is used. */
    Interpreter newInterpreter(LibraryLoader libraryLoader) {
        return new Interpreter(
                () -> List.of(
                        new RedisApi(() -> requireNonNull(current)).namespace(),
                        libraryLoader.namespace(),
                        json.namespace(),
                        mathRandom.namespace(),
                        MessagePackLibrary.namespace(),
                        StructLibrary.namespace(),
                        BitLibrary.namespace()),
                memoryLimit::get);
    }

    /** The running script or function. Only that script and the commands that run beside a busy script ever see one. */
    @Nullable
    ScriptRun current() {
        return current;
    }

    void run(Call call, Interpreter interpreter, CompiledScript program, int keyCount) {
        if (program.declaresWrites() && call.command().has(Flag.READ_ONLY)) {
            throw new CommandException("ERR Can not execute a script with write flag using *_ro command.");
        }
        if (program.forbidsCluster() && call.server().isClustered()) {
            throw new CommandException("ERR Can not run script on cluster, 'no-cluster' flag is set.");
        }
        int firstArgument = ScriptKind.KEY_COUNT + 1 + keyCount;
        ScriptRun run = new ScriptRun(call, program, interpreter, busyThreshold.get());
        if (program.declaresWrites()) {
            run.requireRoom();
        }
        current = run;
        try (run) {
            interpreter.run(
                    program.kind().entry,
                    program.reference(),
                    words(call, ScriptKind.KEY_COUNT + 1, firstArgument),
                    words(call, firstArgument, call.count()),
                    run,
                    call.isRepeat() ? stack -> {} : stack -> new LuaToReply(stack, call.reply(), run).write());
            if (call.isRepeat()) {
                endRepeat(run);
            }
        } catch (LuaException e) {
            String place = e.place().isEmpty() ? "" : ", on " + e.place();
            String error = e.reason() + " script: " + program.name() + place + ".";
            if (!call.isRepeat() || e.wasStopped()) {
                throw new CommandException(error);
            }
            endRepeat(run);
            logFailedRepeat(call.server().settings().forLog(error));
        } finally {
            current = null;
            json.reset();
            mathRandom.reset();
        }
    }

    /**
     * Redis before version 7 can journal a script itself, and does so whenever it has written, even if it then returned
     * or raised an error. So a repeat does not reply with its outcome, which would be taken for damage.
     */
    private static void endRepeat(ScriptRun run) {
        run.requireNoDivergence();
        run.call.reply().nil();
    }

    /** Logs less and less often, because an AOF may hold millions of such scripts. */
    private void logFailedRepeat(String error) {
        if (Long.bitCount(++failedRepeats) == 1) {
            LOG.warn(
                    "A script from the append-only file or the primary has failed, as it may have at first; its writes"
                            + " stay ({} so far): {}",
                    failedRepeats,
                    error.substring(0, Math.min(error.length(), LONGEST_QUOTE)).replaceAll("\\p{C}", "?"));
        }
    }

    static List<Bytes> words(Call call, int from, int to) {
        List<Bytes> words = new ArrayList<>(to - from);
        for (int position = from; position < to; position++) {
            words.add(call.bytes(position));
        }
        return words;
    }
}
