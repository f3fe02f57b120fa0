package io.mortise.scripting;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.lua.runtime.Interpreter;
import io.mortise.lua.runtime.LuaString;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.MemoryAccount;
import io.mortise.spi.SystemCall;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a program. It watches its own time, and decides whether it may be killed. */
final class ScriptRun extends LimitedRun {

    private static final Logger LOG = LoggerFactory.getLogger(ScriptRun.class);
    private static final int NO_SLOT = -1;
    private static final String KILLED = "ERR Script killed by user with SCRIPT KILL...";
    private static final List<Bytes> LOCAL_ERRORS = List.of(Bytes.of("OOM "), Bytes.of(RedisApi.UNKNOWN_COMMAND));

    /** How long a stopping server waits for a run that is not busy. */
    private static final long GRACE_MILLIS = 5000;

    /** After a run of this length, the program's next run leaves the I/O thread. */
    private static final long SLOW_MILLIS = 20;

    final SystemCall call;
    final CompiledScript program;

    /** The protocol in which the program sees replies. */
    Protocol protocol = Protocol.RESP2;

    private final ScriptRunner runner;
    private final long started = System.nanoTime();
    private final int callersDatabase;

    /** The first write and a kill race to change it. */
    private final AtomicReference<RunState> state = new AtomicReference<>(RunState.READING);

    private @Nullable Subscription busy;
    private boolean cutShort;
    private boolean slow;
    private @Nullable String divergence;

    /** The hash slot that the run is held to in a cluster, once a key has decided it. */
    private int slot = NO_SLOT;

    // A script's own globals. A function has only the last.
    private @Nullable LuaTable keys;
    private @Nullable LuaTable arguments;
    private @Nullable LuaTable allGlobals;

    ScriptRun(ScriptRunner runner, SystemCall call, CompiledScript program) {
        super(runner.memoryLimit, call.server());
        this.runner = runner;
        this.call = call;
        this.program = program;
        this.callersDatabase = call.session().database();
    }

    /** Runs the program, and returns its result. */
    @Nullable
    Object execute(Interpreter lua, int keyCount) {
        int firstArgument = ScriptKind.KEY_COUNT + 1 + keyCount;
        LuaTable keyList = list(lua, ScriptKind.KEY_COUNT + 1, firstArgument);
        LuaTable argumentList = list(lua, firstArgument, call.count());
        if (program.kind() == ScriptKind.FUNCTION) {
            return lua.call(program.code(), keyList, argumentList);
        }
        keys = keyList;
        arguments = argumentList;
        return lua.call(program.code());
    }

    @Override
    public @Nullable Object global(LuaString name) {
        if (name.equals(Sandbox.KEYS)) {
            return keys;
        }
        if (name.equals(Sandbox.ARGV)) {
            return arguments;
        }
        if (name.equals(Sandbox.ALL_GLOBALS)) {
            allGlobals = allGlobals != null ? allGlobals : Sandbox.allGlobals(new MemoryAccount(), keys, arguments);
            return allGlobals;
        }
        return null;
    }

    @Override
    public Iterable<?> keptValues() {
        return Arrays.asList(keys, arguments);
    }

    long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    }

    boolean isReadOnly() {
        return program.has(ScriptFlag.NO_WRITES) || call.command().has(Flag.READ_ONLY);
    }

    /** Throws if there is no room for data. A run that has written goes on, so that it is not left half done. */
    void requireRoom() {
        String refusal = program.has(ScriptFlag.ALLOW_OOM) || call.isRepeat() || state.get() == RunState.WRITING
                ? null
                : call.server().memory().oomError();
        if (refusal != null) {
            throw new CommandException(refusal);
        }
    }

    /** In a cluster, throws if the request's keys are in another slot than the program's, and it may not cross slots. */
    void requireOneSlot(Command command, List<Bytes> request) {
        if (program.staysInOneSlot() && call.server().isClustered() && !call.isRepeat()) {
            if (slot == NO_SLOT && call.integer(ScriptKind.KEY_COUNT) > 0) {
                slot = call.server().slotOf(call.bytes(ScriptKind.KEY_COUNT + 1));
            }
            command.keyFinder().find(Arguments.of(request), position -> {
                int found = call.server().slotOf(request.get(position));
                if (slot != NO_SLOT && found != slot) {
                    throw new CommandException("ERR Script attempted to access keys that do not hash to the same slot");
                }
                slot = found;
            });
        }
    }

    /** Notes a command's error. In a repeat, a lack of room or of the command fails the run, even if it is caught. */
    void noteError(Bytes error) {
        if (call.isRepeat() && divergence == null && LOCAL_ERRORS.stream().anyMatch(error::startsWith)) {
            divergence = error.toString();
        }
    }

    /** Throws if a replayed run has diverged from the original run, for a reason that is local to this server. */
    void requireNoDivergence() {
        if (divergence != null) {
            throw new CommandException(divergence);
        }
    }

    /** Makes the run safe from being killed, or ends it if it has been. */
    void noteWrite() {
        if (state.get() != RunState.WRITING && !state.compareAndSet(RunState.READING, RunState.WRITING)) {
            throw new Stopped(KILLED);
        }
    }

    /** Returns the reason if the run cannot be killed. Safe on any thread. */
    Optional<String> kill(ScriptKind kind) {
        if (call.isRepeat()) {
            return Optional.of("UNKILLABLE The busy script was sent by a master instance in the context of"
                    + " replication and cannot be killed.");
        }
        if (kind == program.kind()) {
            state.compareAndSet(RunState.READING, RunState.KILLED);
        }
        if (state.get() == RunState.WRITING) {
            return Optional.of("UNKILLABLE Sorry the script already executed write commands against the"
                    + " dataset. You can either wait the script termination or kill the server in a hard way using"
                    + " the SHUTDOWN NOSAVE command.");
        }
        return kind == program.kind()
                ? Optional.empty()
                : Optional.of(program.kind().busyError());
    }

    @Override
    public void poll() {
        long elapsed = elapsedMillis();
        long threshold = runner.busyThreshold.get();
        slow = elapsed >= SLOW_MILLIS;
        if (busy == null && threshold > 0 && elapsed >= threshold) {
            LOG.warn("Script {} has run for {} ms; other clients now get BUSY", program.name(), elapsed);
            runner.busyRuns.add(this);
            busy = call.declareBusy(program.kind().busyError());
        }
        if (busy != null) {
            call.serveWhileBusy();
        }
        if ((busy != null || elapsed >= GRACE_MILLIS) && server.isStopping()) {
            cutShort = true;
            throw new Stopped("ERR the server is shutting down");
        }
        if (state.get() == RunState.KILLED) {
            throw new Stopped(KILLED);
        }
    }

    void end() {
        program.noteRun(slow);
        if (call.session().database() != callersDatabase) {
            call.session().select(callersDatabase);
        }
        if (cutShort && state.get() == RunState.WRITING) {
            call.abandon();
        }
        if (busy != null) {
            busy.close();
            runner.busyRuns.remove(this);
        }
    }

    private LuaTable list(Interpreter lua, int from, int to) {
        LuaTable list = LuaTable.forList(lua.memory(), to - from);
        for (int position = from; position < to; position++) {
            list.set(position - from + 1, ReplyFields.copy(lua, call.bytes(position)));
        }
        return list;
    }

    private enum RunState {
        READING,
        WRITING,
        KILLED
    }
}
