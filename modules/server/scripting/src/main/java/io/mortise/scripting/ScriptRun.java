package io.mortise.scripting;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.scripting.lua.Interpreter;
import io.mortise.spi.SystemCall;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a program. It watches its own time, and decides whether it may be killed. */
final class ScriptRun implements Interpreter.Supervisor, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(ScriptRun.class);
    private static final int NO_SLOT = -1;
    private static final String KILLED = "ERR Script killed by user with SCRIPT KILL...";
    private static final List<Bytes> LOCAL_ERRORS =
            List.of(Bytes.of("-OOM "), Bytes.of("-" + RedisApi.UNKNOWN_COMMAND));

    /** How long a stopping server waits for a run that is not busy. */
    private static final long GRACE_MILLIS = 5000;

    final SystemCall call;
    final CompiledScript program;

    /** The protocol in which the program sees replies. */
    Protocol protocol = Protocol.RESP2;

    private final Interpreter interpreter;
    private final long busyThreshold;
    private final long started = System.nanoTime();
    private final int callersDatabase;

    /** The first write and a kill race to change it. */
    private final AtomicReference<RunState> state = new AtomicReference<>(RunState.READING);

    private @Nullable Subscription busy;
    private boolean cutShort;
    private @Nullable String divergence;

    /** The hash slot that the run is held to in a cluster, once a key has decided it. */
    private int slot = NO_SLOT;

    ScriptRun(Call call, CompiledScript program, Interpreter interpreter, long busyThreshold) {
        this.call = SystemCall.of(call);
        this.program = program;
        this.interpreter = interpreter;
        this.busyThreshold = busyThreshold;
        this.callersDatabase = call.session().database();
    }

    long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    }

    boolean isReadOnly() {
        return program.promisesNoWrites() || call.command().has(Flag.READ_ONLY);
    }

    /** For work outside Lua, whose own instructions are watched already. */
    boolean mustStop() {
        return interpreter.mustStop();
    }

    /** Throws if there is no room for data. A run that has written goes on, so that it is not left half done. */
    void requireRoom() {
        String refusal = program.allowsOom() || call.isRepeat() || state.get() == RunState.WRITING
                ? null
                : call.server().memory().oomError();
        if (refusal != null) {
            throw new CommandException(refusal);
        }
    }

    /** In a cluster, throws if the request's keys are in another slot than the program's, and it may not cross slots. */
    void requireOneSlot(Command command, List<Bytes> request) {
        if (call.server().isClustered() && !call.isRepeat() && program.staysInOneSlot()) {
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
    void noteError(Bytes reply) {
        if (call.isRepeat() && divergence == null && LOCAL_ERRORS.stream().anyMatch(reply::startsWith)) {
            divergence = reply.slice(1, reply.length() - 2).toString();
        }
    }

    /** Throws if a replayed run has diverged from the original run, for a reason that is local to this server. */
    void requireNoDivergence() {
        if (divergence != null) {
            throw new CommandException(divergence);
        }
    }

    /** Makes the run safe from being killed, unless it has been. */
    void noteWrite() {
        state.compareAndSet(RunState.READING, RunState.WRITING);
    }

    /** Safe on any thread. */
    void kill(ScriptKind kind) {
        if (call.isRepeat()) {
            throw new CommandException("UNKILLABLE The busy script was sent by a master instance in the context of"
                    + " replication and cannot be killed.");
        }
        if (kind == program.kind()) {
            state.compareAndSet(RunState.READING, RunState.KILLED);
        }
        if (state.get() == RunState.WRITING) {
            throw new CommandException("UNKILLABLE Sorry the script already executed write commands against the"
                    + " dataset. You can either wait the script termination or kill the server in a hard way using"
                    + " the SHUTDOWN NOSAVE command.");
        }
        if (kind != program.kind()) {
            throw new CommandException(program.kind().busyError());
        }
    }

    @Override
    public @Nullable String reasonToStop() {
        long elapsed = elapsedMillis();
        if (busy == null && busyThreshold > 0 && elapsed >= busyThreshold) {
            LOG.warn("Script {} has run for {} ms; other clients now get BUSY", program.name(), elapsed);
            busy = call.declareBusy(program.kind().busyError());
        }
        if ((busy != null || elapsed >= GRACE_MILLIS) && call.server().isStopping()) {
            cutShort = true;
            return "ERR the server is shutting down";
        }
        return state.get() == RunState.KILLED ? KILLED : null;
    }

    @Override
    public void close() {
        call.session().select(callersDatabase);
        if (cutShort && state.get() == RunState.WRITING) {
            call.abandon();
        }
        if (busy != null) {
            busy.close();
        }
    }

    private enum RunState {
        READING,
        WRITING,
        KILLED
    }
}
