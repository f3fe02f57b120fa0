package io.mortise.core.dispatch;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandObserver;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.keyspace.Step;
import io.mortise.core.table.Route;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The observers that bundles have registered. All are told, and one that throws affects neither the rest nor the command. */
final class Observers {

    private final FailureLog failures = new FailureLog(Observers.class);
    private final List<CommandObserver> all = new ArrayList<>();
    private volatile @Nullable CommandObserver group;

    synchronized Subscription add(CommandObserver observer) {
        all.add(observer);
        regroup();
        return () -> remove(observer);
    }

    /** All observers of the session's commands as one, or null if there is none. */
    @Nullable
    CommandObserver of(ClientSession session) {
        return session.isWorker() && !session.isEnlisted() ? null : group;
    }

    /** The step's thread is about to run the session's commands back to back. */
    void batchStarting(Step step, ClientSession session) {
        CommandObserver observer = of(session);
        if (observer != null) {
            step.partOf(observer).batchStarting();
        }
    }

    void refused(ClientSession session, Request request, Bytes error) {
        CommandObserver observer = of(session);
        if (observer != null) {
            Route route = request.knownRoute();
            observer.refused(route == null ? null : route.command(), error);
        }
    }

    private synchronized void remove(CommandObserver observer) {
        all.remove(observer);
        regroup();
    }

    private void regroup() {
        group = all.isEmpty() ? null : new Group(all.toArray(CommandObserver[]::new));
    }

    /**
     * The first member's number from {@link #starting} is the group's. The call keeps those of the other members, so a
     * server with one observer allocates nothing.
     */
    private final class Group implements CommandObserver {

        private final CommandObserver[] members;

        Group(CommandObserver[] members) {
            this.members = members;
        }

        @Override
        public CommandObserver forThread() {
            return new Group(Arrays.stream(members).map(this::forThread).toArray(CommandObserver[]::new));
        }

        @Override
        public long starting(Call call, boolean again) {
            if (members.length > 1) {
                long[] numbers = new long[members.length];
                for (int index = 1; index < members.length; index++) {
                    numbers[index] = starting(members[index], call, again);
                }
                ((CommandCall) call).observerNumbers = numbers;
            }
            return starting(members[0], call, again); // Last, so that the slow log does not time the others.
        }

        @Override
        public void finished(Call call, long started, @Nullable Bytes error) {
            finished(members[0], call, started, error);
            for (int index = 1; index < members.length; index++) {
                finished(members[index], call, requireNonNull(((CommandCall) call).observerNumbers)[index], error);
            }
        }

        @Override
        public void batchStarting() {
            tell(CommandObserver::batchStarting);
        }

        @Override
        public void interrupted(Command command, @Nullable Bytes error) {
            tell(member -> member.interrupted(command, error));
        }

        @Override
        public void refused(@Nullable Command command, Bytes error) {
            tell(member -> member.refused(command, error));
        }

        @Override
        public void refusedWithin(@Nullable Command command, Bytes error) {
            tell(member -> member.refusedWithin(command, error));
        }

        private CommandObserver forThread(CommandObserver member) {
            try {
                return requireNonNull(member.forThread());
            } catch (Throwable e) {
                failures.failed("Observer", member, e);
                return member;
            }
        }

        private long starting(CommandObserver member, Call call, boolean again) {
            try {
                return member.starting(call, again);
            } catch (Throwable e) {
                failures.failed("Observer", member, e);
                return 0;
            }
        }

        private void finished(CommandObserver member, Call call, long started, @Nullable Bytes error) {
            try {
                member.finished(call, started, error);
            } catch (Throwable e) {
                failures.failed("Observer", member, e);
            }
        }

        private void tell(Consumer<CommandObserver> news) {
            for (CommandObserver member : members) {
                try {
                    news.accept(member);
                } catch (Throwable e) {
                    failures.failed("Observer", member, e);
                }
            }
        }
    }
}
