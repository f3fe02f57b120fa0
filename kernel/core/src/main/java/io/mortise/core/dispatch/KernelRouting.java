package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.cluster.Router;
import io.mortise.api.cluster.Routing;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.SingleHook;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Asks the router about requests; only a cluster node has one of these. A request for a slot that is simply served
 * costs a look at the slots that its keys already carry, and allocates nothing.
 */
final class KernelRouting implements Routing {

    private static final String CROSS_SLOT = "CROSSSLOT Keys in request don't hash to the same slot";

    private final Dispatch dispatch;
    private final List<Runnable> reviews = new CopyOnWriteArrayList<>();
    private final FailureLog failures = new FailureLog(KernelRouting.class);
    private volatile Router router = new Absent();
    private final SingleHook<Router> routers =
            new SingleHook<>(newest -> router = newest == null ? new Absent() : newest);

    KernelRouting(Dispatch dispatch) {
        this.dispatch = dispatch;
    }

    @Override
    public Subscription install(Router chosen) {
        return routers.add(dispatch.databases.owners().caller(), chosen);
    }

    @Override
    public Router router() {
        return router;
    }

    @Override
    public int slotOf(Bytes name) {
        return dispatch.databases.keys().of(name).slot();
    }

    @Override
    public void noteAsking(Session session) {
        ((ClientSession) session).noteAsking();
    }

    @Override
    public long standstill() {
        return dispatch.databases.gate().closure();
    }

    @Override
    public Subscription onReview(Runnable action) {
        reviews.add(action);
        return dispatch.databases.owners().caller().own(() -> reviews.remove(action));
    }

    @Override
    public void review() {
        for (Runnable review : reviews) {
            try {
                review.run();
            } catch (Throwable e) {
                failures.failed("Routing review", review, e);
            }
        }
        for (Session session : dispatch.sessions.all()) {
            if (((ClientSession) session).suspension() instanceof BlockedCommand blocked
                    && isOpenToDoubt(blocked.request())) {
                blocked.runAgain();
            }
        }
    }

    /** Whether the well-formed request's answer may depend on which of its keys exist. */
    boolean isOpenToDoubt(Request request) {
        int slot = Slots.of(request, this);
        return slot >= 0 && !router.serves(slot);
    }

    /**
     * Why the well-formed request is not served here, or null. Access rules speak first, so that a stranger learns
     * nothing about the cluster.
     *
     * @param outer the request that runs this one within itself, if any
     */
    @Nullable
    CommandException refusal(Desk desk, ClientSession session, Request request, @Nullable Request outer) {
        boolean runsQueue = request.keyLimit() == 0 && request.route().command().scope(request) == Scope.TRANSACTION;
        int slot = runsQueue ? slotOfQueue(desk, session) : Slots.of(request, this);
        if (slot == Slots.NONE || (slot != Slots.SEVERAL && router.serves(slot)) || session.isWorker()) {
            return null;
        }
        List<Request> parts = runsQueue ? queue(desk, session) : List.of(request);
        String redirection = slot == Slots.SEVERAL
                ? CROSS_SLOT
                : router.redirection(new KernelErrand(desk, session, slot, parts, outer));
        if (redirection == null) {
            return null;
        }
        CommandException denial = dispatch.guards.refusal(
                session, request, outer == null ? null : outer.route().command(), Guards.Question.ACCESS);
        if (denial != null) {
            return denial;
        }
        if (runsQueue) {
            session.transaction().noteRedirection();
        }
        return new CommandException(
                outer != null && slot == Slots.SEVERAL
                        ? "ERR Command '" + request.route().command().name()
                                + "' in script attempted to access keys that don't hash to the same slot"
                        : redirection);
    }

    private int slotOfQueue(Desk desk, ClientSession session) {
        int slot = Slots.NONE;
        for (Request queued : session.transaction().requests()) {
            if (Runner.malformation(desk, queued) == null) {
                slot = Slots.join(slot, Slots.of(queued, this));
            }
        }
        return slot;
    }

    private static List<Request> queue(Desk desk, ClientSession session) {
        return session.transaction().requests().stream()
                .filter(queued -> Runner.malformation(desk, queued) == null)
                .toList();
    }

    /** Stands in while the cluster's bundle is not running, so that no key is served unchecked. */
    private static final class Absent implements Router {
        private static final String ERROR = "CLUSTERDOWN The bundle mortise-cluster is not running";

        @Override
        public boolean serves(int slot) {
            return false;
        }

        @Override
        public String redirection(Errand errand) {
            return ERROR;
        }

        @Override
        public boolean hasChannels(int slot) {
            return false;
        }

        @Override
        public void published(Session session, boolean sharded, Bytes channel, Bytes message) {}

        @Override
        public Transfer transfer(int slot) {
            throw new CommandException(ERROR);
        }
    }
}
