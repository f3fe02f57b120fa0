package io.mortise.core.execution;

import io.mortise.api.Subscription;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeySpec;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.core.bundle.SingleHook;
import io.mortise.core.command.Request;
import io.mortise.core.keyspace.ThreadKeyspace;
import io.mortise.core.lock.Gate;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.SessionRegistry;
import io.mortise.core.store.HashSlot;
import io.mortise.spi.routing.RoutedRequest;
import io.mortise.spi.routing.Router;
import io.mortise.spi.routing.Routing;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Asks a cluster node's router about requests. The kernel only finds a request's hash slot, which its keys carry anyway.
 * What to answer for a slot that is not simply served is up to the router's bundle.
 */
public final class ClusterRouting implements Routing {

    /** The slot of a request without keys, which can run on any node. */
    private static final int NO_SLOT = -1;

    private final FailureLog failures = new FailureLog(ClusterRouting.class);
    private final Gate gate;
    private final SessionRegistry sessions;
    private final Owners owners;
    private final List<Runnable> reviews = new CopyOnWriteArrayList<>();
    private volatile Router router = AbsentRouter.INSTANCE;
    private final SingleHook<Router> routers =
            new SingleHook<>(newest -> router = newest == null ? AbsentRouter.INSTANCE : newest);

    public ClusterRouting(Gate gate, SessionRegistry sessions, Owners owners) {
        this.gate = gate;
        this.sessions = sessions;
        this.owners = owners;
    }

    @Override
    public Subscription install(Router chosen) {
        return routers.add(owners.caller(), chosen);
    }

    @Override
    public Router router() {
        return router;
    }

    @Override
    public long exclusiveCommandNumber() {
        return gate.ownerNumber();
    }

    @Override
    public Subscription onRoutingChanged(Runnable action) {
        reviews.add(action);
        return owners.caller().own(() -> reviews.remove(action));
    }

    @Override
    public void routingChanged() {
        for (Runnable review : reviews) {
            try {
                review.run();
            } catch (Throwable e) {
                failures.failed("Routing review", review, e);
            }
        }
        for (ClientSession session : sessions.connected()) {
            if (session.suspension() instanceof BlockedCommand blocked && !isServed(blocked.request())) {
                blocked.end(null);
            }
        }
    }

    /** Whether a well-formed request is served here whichever of its keys exist. It allocates nothing. */
    boolean isServed(Request request) {
        return isServed(slotOf(request));
    }

    /**
     * The router's error for well-formed requests that are to run together, or null.
     *
     * @param outer the request that runs them within itself, if any
     */
    @Nullable
    String redirection(ClientSession session, List<Request> parts, @Nullable Request outer, ThreadKeyspace keyspace) {
        int slot = NO_SLOT;
        for (Request part : parts) {
            slot = join(slot, slotOf(part));
        }
        return isServed(slot)
                ? null
                : router.redirection(new KernelRoutedRequest(slot, session, parts, outer, keyspace));
    }

    private boolean isServed(int slot) {
        return slot == NO_SLOT || (slot != RoutedRequest.SEVERAL_SLOTS && router.serves(slot));
    }

    private static int slotOf(Request request) {
        if (request.hasOnlyKey()) {
            return request.onlyKeySlot();
        }
        int slot = NO_SLOT;
        for (int position = 1; request.hasKeys() && position < request.count(); position++) {
            slot = request.isKey(position) ? join(slot, request.slotAt(position)) : slot;
        }
        return slot == NO_SLOT && request.command().has(Flag.PUBSUB) ? slotOfChannels(request) : slot;
    }

    /** Shard channels are declared like keys, but are none. */
    private static int slotOfChannels(Request request) {
        IntStream.Builder positions = IntStream.builder();
        for (KeySpec spec : request.command().keySpecs()) {
            spec.find().from(spec.begin().start(request), request, positions);
        }
        return positions
                .build()
                .map(position -> HashSlot.of(request.bytes(position)))
                .reduce(NO_SLOT, ClusterRouting::join);
    }

    private static int join(int one, int other) {
        return one == NO_SLOT || one == other ? other : other == NO_SLOT ? one : RoutedRequest.SEVERAL_SLOTS;
    }
}
