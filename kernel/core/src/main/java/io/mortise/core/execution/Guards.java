package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.api.keyspace.Key;
import io.mortise.api.session.Session;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.command.Request;
import io.mortise.core.session.BusyState;
import io.mortise.core.session.ClientSession;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The guards that bundles have registered, in the order of their ranks. A guard that throws lets nothing through. */
public final class Guards {

    private final FailureLog failures = new FailureLog(Guards.class);
    private volatile Ranked[] guards = {};
    private volatile boolean workerWritesEnded;

    public synchronized Subscription add(Guard guard) {
        Ranked added = new Ranked(guard, guard.rank(), ContextLoader.of(guard));
        guards = Stream.concat(Arrays.stream(guards), Stream.of(added))
                .sorted(Comparator.comparingInt(Ranked::rank))
                .toArray(Ranked[]::new);
        return () -> remove(added);
    }

    /** Refuses workers' new writes, which the final save would miss, or allows them again. The caller holds the gate. */
    public void setWorkerWritesEnded(boolean ended) {
        workerWritesEnded = ended;
    }

    boolean isEmpty() {
        return guards.length == 0;
    }

    /** The first error of the selected guards for a well-formed request, or null. Guards are not asked about workers. */
    @Nullable
    String refusal(
            Selection selection, ClientSession session, Request request, @Nullable Command caller, boolean trial) {
        if (session.isWorker()) {
            return null;
        }
        for (Ranked ranked : guards) {
            try (ContextLoader unused = ContextLoader.enter(ranked.loader())) {
                String refusal = selection.includes(ranked)
                        ? ranked.guard().refusal(new Attempt(request, session, caller, trial))
                        : null;
                if (refusal != null) {
                    return refusal;
                }
            } catch (Throwable e) {
                return failed(ranked.guard(), e);
            }
        }
        return null;
    }

    /** The first error for a new write of a worker, or null. */
    @Nullable
    String workerWriteRefusal() {
        if (workerWritesEnded) {
            return BusyState.STOPPING;
        }
        for (Ranked ranked : guards) {
            try (ContextLoader unused = ContextLoader.enter(ranked.loader())) {
                String refusal = ranked.guard().workerWriteRefusal();
                if (refusal != null) {
                    return refusal;
                }
            } catch (Throwable e) {
                return failed(ranked.guard(), e);
            }
        }
        return null;
    }

    private String failed(Guard guard, Throwable cause) {
        failures.failed("Guard", guard, cause);
        return "ERR the command could not be checked; see the server's log";
    }

    @SuppressWarnings("ReferenceEquality") // One guard may be registered twice.
    private synchronized void remove(Ranked ranked) {
        guards = Arrays.stream(guards).filter(other -> other != ranked).toArray(Ranked[]::new);
    }

    /** Which guards are asked. Access guards, whose rank is below 0, are those that decide who may do what. */
    enum Selection {
        ALL,
        ACCESS,
        ALL_BUT_ACCESS;

        private boolean includes(Ranked guard) {
            return this == ALL || (guard.rank() < 0) == (this == ACCESS);
        }
    }

    /** A guard with the rank that it gave when it was added, and its context class loader. */
    private record Ranked(Guard guard, int rank, @Nullable ClassLoader loader) {}

    private record Attempt(
            Request request, Session session, @Nullable Command caller, boolean isTrial) implements Guard.Attempt {

        @Override
        public int count() {
            return request.count();
        }

        @Override
        public Bytes bytes(int position) {
            return request.bytes(position);
        }

        @Override
        public Command command() {
            return request.command();
        }

        @Override
        public List<Key> keys() {
            return request.keys();
        }
    }
}
