package io.mortise.scripting;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.scripting.lua.Interpreter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a program. It watches its own time, and decides whether it may be killed. */
final class Run implements Interpreter.Supervisor, AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Run.class);
    private static final String KILLED = "ERR Script killed by user with SCRIPT KILL...";

    /** How long a stopping server waits for a run that is not busy. */
    private static final long GRACE_MILLIS = 5000;

    final Call call;
    final Program program;

    /** The protocol in which the program sees replies. */
    Protocol protocol = Protocol.RESP2;

    private final Interpreter interpreter;
    private final long busyThreshold;
    private final long started = System.nanoTime();
    private final int callersDatabase;

    /** The first write and a kill race to change it. */
    private final AtomicReference<Progress> progress = new AtomicReference<>(Progress.READING);

    private @Nullable Subscription busy;
    private boolean cutShort;

    Run(Call call, Program program, Interpreter interpreter, long busyThreshold) {
        this.call = call;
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
        String refusal = program.allowsOom() || progress.get() == Progress.WRITING
                ? null
                : call.server().memory().refusal();
        if (refusal != null) {
            throw new CommandException(refusal);
        }
    }

    /** Makes the run safe from being killed, unless it has been. */
    void noteWrite() {
        progress.compareAndSet(Progress.READING, Progress.WRITING);
    }

    /** Safe from anywhere. */
    void kill(Kind kind) {
        if (kind == program.kind()) {
            progress.compareAndSet(Progress.READING, Progress.KILLED);
        }
        if (progress.get() == Progress.WRITING) {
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
        return progress.get() == Progress.KILLED ? KILLED : null;
    }

    @Override
    public void close() {
        call.session().select(callersDatabase);
        if (cutShort && progress.get() == Progress.WRITING) {
            call.abandon();
        }
        if (busy != null) {
            busy.close();
        }
    }

    private enum Progress {
        READING,
        WRITING,
        KILLED
    }
}
