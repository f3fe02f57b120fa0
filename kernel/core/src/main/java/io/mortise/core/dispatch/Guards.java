package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Guard;
import io.mortise.api.keyspace.Key;
import io.mortise.api.session.Session;
import io.mortise.core.bundle.FailureLog;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The guards that bundles have put up, in order. */
final class Guards {

    private final FailureLog failures = new FailureLog(Guards.class);
    private volatile Ranked[] guards = {};

    synchronized Subscription add(Guard guard) {
        Ranked added = new Ranked(guard, guard.rank());
        guards = Stream.concat(Arrays.stream(guards), Stream.of(added))
                .sorted(Comparator.comparingInt(Ranked::rank))
                .toArray(Ranked[]::new);
        return () -> remove(added);
    }

    boolean isEmpty() {
        return guards.length == 0;
    }

    /** The first error of the guards in question for a well-formed request, or null. One that fails lets nothing through. */
    @Nullable
    CommandException refusal(ClientSession session, Request request, @Nullable Command caller, Question question) {
        if (session.isWorker()) {
            return null;
        }
        for (Ranked ranked : guards) {
            if (!question.concerns(ranked)) {
                continue;
            }
            try {
                String refusal = ranked.guard().refusal(new Attempt(request, session, caller, question.isTrial()));
                if (refusal != null) {
                    return new CommandException(refusal);
                }
            } catch (Throwable e) {
                return new CommandException(failed(ranked.guard(), e));
            }
        }
        return null;
    }

    /** The guards' first error for a new write of a worker, or null. */
    @Nullable
    String workerWriteRefusal() {
        for (Ranked ranked : guards) {
            try {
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

    /** A guard with the rank that it gave when it was added. */
    private record Ranked(Guard guard, int rank) {}

    /** Which guards are asked, and why. Access guards are those that decide who may do what. */
    enum Question {
        ALL,
        ALL_ON_TRIAL,
        ACCESS,
        ACCESS_ON_TRIAL,
        ALL_BUT_ACCESS;

        private boolean concerns(Ranked guard) {
            return this == ALL || this == ALL_ON_TRIAL || (guard.rank() < 0) != (this == ALL_BUT_ACCESS);
        }

        private boolean isTrial() {
            return this == ALL_ON_TRIAL || this == ACCESS_ON_TRIAL;
        }
    }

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
            return request.route().command();
        }

        @Override
        public List<Key> keys() {
            return request.keys();
        }
    }
}
