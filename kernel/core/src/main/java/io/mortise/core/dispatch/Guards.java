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

    /** The first guard's error for a well-formed request, or null. A guard that fails lets nothing through. */
    @Nullable
    CommandException refusal(ClientSession session, Request request, @Nullable Command caller) {
        return refusal(session, request, caller, Integer.MAX_VALUE);
    }

    /** Asks only the guards up to that rank. */
    @Nullable
    CommandException refusal(ClientSession session, Request request, @Nullable Command caller, int lastRank) {
        for (Guard guard : guards) {
            if (guard.rank() > lastRank) {
                break;
            }
            try {
                String refusal = session.isWorker() ? null : guard.refusal(new Attempt(request, session, caller));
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

    private record Attempt(
            Request request, Session session, @Nullable Command caller) implements Guard.Attempt {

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
