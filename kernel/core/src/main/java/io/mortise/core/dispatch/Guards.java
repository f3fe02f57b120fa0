package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Guard;
import io.mortise.api.keyspace.Key;
import io.mortise.api.session.Session;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The guards that bundles have put up, in order. */
final class Guards {

    private static final Logger LOG = LoggerFactory.getLogger(Guards.class);

    private volatile Guard[] guards = {};

    synchronized Subscription add(Guard guard) {
        guards = Stream.concat(Arrays.stream(guards), Stream.of(guard))
                .sorted(Comparator.comparingInt(Guard::rank))
                .toArray(Guard[]::new);
        return () -> remove(guard);
    }

    void removeIf(Predicate<Object> test) {
        Arrays.stream(guards).filter(test).forEach(this::remove);
    }

    boolean isEmpty() {
        return guards.length == 0;
    }

    /** The first error of the guards in question for a well-formed request, or null. One that fails lets nothing through. */
    @Nullable
    CommandException refusal(ClientSession session, Request request, @Nullable Command caller, Question question) {
        for (Guard guard : guards) {
            if (!question.concerns(guard)) {
                continue;
            }
            try {
                String refusal = session.isWorker()
                        ? null
                        : guard.refusal(new Attempt(request, session, caller, question.isTrial()));
                if (refusal != null) {
                    return new CommandException(refusal);
                }
            } catch (RuntimeException | LinkageError e) {
                LOG.error("Guard {} failed", guard.getClass().getName(), e);
                return new CommandException("ERR the command could not be checked; see the server's log");
            }
        }
        return null;
    }

    private synchronized void remove(Guard guard) {
        guards = Arrays.stream(guards).filter(other -> !other.equals(guard)).toArray(Guard[]::new);
    }

    /** Which guards are asked, and why. Access guards are those that decide who may do what. */
    enum Question {
        ALL,
        ALL_ON_TRIAL,
        ACCESS,
        ACCESS_ON_TRIAL,
        ALL_BUT_ACCESS;

        private boolean concerns(Guard guard) {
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
