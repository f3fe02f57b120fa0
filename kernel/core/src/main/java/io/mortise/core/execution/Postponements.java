package io.mortise.core.execution;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.Scope;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.command.Request;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.Suspension;
import io.mortise.core.session.Suspension.Resumption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules by which requests are postponed, as by {@code CLIENT PAUSE}, and the requests that wait for a rule to end. */
public final class Postponements {

    private final FailureLog failures = new FailureLog(Postponements.class);
    private final CopyOnWriteArrayList<BiPredicate<Command, Arguments>> rules = new CopyOnWriteArrayList<>();
    private final Set<Postponed> waiting = ConcurrentHashMap.newKeySet();

    public Subscription add(BiPredicate<Command, Arguments> rule) {
        rules.add(rule);
        return () -> {
            rules.remove(rule);
            waiting.forEach(Postponed::retry);
        };
    }

    boolean isEmpty() {
        return rules.isEmpty();
    }

    /** What holds a well-formed request up, or null if it may go on. */
    @Nullable
    Suspension check(ClientSession session, Request request) {
        return !rules.isEmpty() && applies(session, request) ? new Postponed(session, request) : null;
    }

    private boolean applies(ClientSession session, Request request) {
        Stream<Request> queued =
                request.scope() == Scope.TRANSACTION ? session.transaction().requests().stream() : Stream.empty();
        return !session.isWorker()
                && session.feed() == null
                && Stream.concat(Stream.of(request), queued).anyMatch(this::isSelected);
    }

    /** A queued request may no longer fit its command, if a bundle has replaced that. */
    private boolean isSelected(Request request) {
        Command command = request.commandIfKnown();
        return command != null
                && command.accepts(request.count())
                && rules.stream().anyMatch(rule -> selects(rule, command, request));
    }

    /** A rule that throws holds nothing up. */
    private boolean selects(BiPredicate<Command, Arguments> rule, Command command, Request request) {
        try {
            return rule.test(command, request);
        } catch (Throwable e) {
            failures.failed("Postponement rule", rule, e);
            return false;
        }
    }

    private final class Postponed implements Suspension {

        private final ClientSession session;
        private final Request request;
        private @Nullable Resumption resumption;

        Postponed(ClientSession session, Request request) {
            this.session = session;
            this.request = request;
        }

        @Override
        public void start(Resumption whenLifted) {
            resumption = whenLifted;
            waiting.add(this);
            if (!applies(session, request)) {
                retry(); // The rule has ended before this joined the waiting requests.
            }
        }

        @Override
        public boolean isWaiting() {
            return waiting.contains(this);
        }

        @Override
        public boolean interrupt(@Nullable String error) {
            return false;
        }

        @Override
        public boolean cancel() {
            return waiting.remove(this);
        }

        void retry() {
            if (cancel()) {
                requireNonNull(resumption).resume(null);
            }
        }
    }
}
