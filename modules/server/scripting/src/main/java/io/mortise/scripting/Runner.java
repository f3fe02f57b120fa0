package io.mortise.scripting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.scripting.library.Bit;
import io.mortise.scripting.library.Chance;
import io.mortise.scripting.library.Json;
import io.mortise.scripting.library.MessagePack;
import io.mortise.scripting.library.Struct;
import io.mortise.scripting.lua.Failure;
import io.mortise.scripting.lua.Interpreter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs programs, one at a time, and replies with their results. */
final class Runner {

    private static final Logger LOG = LoggerFactory.getLogger(Runner.class);
    private static final int LONGEST_QUOTE = 200;

    final Setting<Long> busyThreshold = Setting.of("busy-reply-threshold", Format.integer(0, Long.MAX_VALUE), "5000")
            .summary("The milliseconds after which other clients stop waiting for a script, and get BUSY; 0 is never.")
            .alias("lua-time-limit");
    final Setting<Long> memoryLimit = Setting.of("script-memory-limit", Format.memory(1 << 20, 1L << 40), "256mb")
            .summary("The most memory that Lua may use for scripts, and again for functions.");

    private final Json json = new Json();
    private final Chance chance = new Chance();
    private volatile @Nullable Run current;
    private long failedRepeats;

    /** It costs next to nothing until it is used. */
    Interpreter newInterpreter(Registrar registrar) {
        return new Interpreter(
                () -> List.of(
                        new RedisApi(() -> requireNonNull(current)).namespace(),
                        registrar.namespace(),
                        json.namespace(),
                        chance.namespace(),
                        MessagePack.namespace(),
                        Struct.namespace(),
                        Bit.namespace()),
                memoryLimit::get);
    }

    /** The run under way. Only itself and the commands that run beside a busy one ever see any. */
    @Nullable
    Run current() {
        return current;
    }

    void run(Call call, Interpreter interpreter, Program program, int keyCount) {
        if (program.declaresWrites() && call.command().has(Flag.READ_ONLY)) {
            throw new CommandException("ERR Can not execute a script with write flag using *_ro command.");
        }
        if (program.shunsClusters() && call.server().isClustered()) {
            throw new CommandException("ERR Can not run script on cluster, 'no-cluster' flag is set.");
        }
        int firstArgument = Kind.KEY_COUNT + 1 + keyCount;
        Run run = new Run(call, program, interpreter, busyThreshold.get());
        if (program.declaresWrites()) {
            run.requireRoom();
        }
        current = run;
        try (run) {
            interpreter.run(
                    program.kind().entry,
                    program.reference(),
                    words(call, Kind.KEY_COUNT + 1, firstArgument),
                    words(call, firstArgument, call.count()),
                    run,
                    call.isRepeat() ? stack -> {} : stack -> new ResultWriter(stack, call.reply(), run).write());
            if (call.isRepeat()) {
                endRepeat(run);
            }
        } catch (Failure e) {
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
            chance.reset();
        }
    }

    /**
     * Redis before version 7 can journal a script itself, and does so whenever it has written, even if it then returned
     * or raised an error. So a repeat does not reply with its outcome, which would be taken for damage.
     */
    private static void endRepeat(Run run) {
        run.requireFaithful();
        run.call.reply().nil();
    }

    /** Ever more rarely, since a file may hold millions. */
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
