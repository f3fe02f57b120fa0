package io.mortise.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Flag;
import io.mortise.api.net.Shards;
import io.mortise.cluster.topology.MigrationMark;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import io.mortise.spi.SystemServer;
import io.mortise.spi.routing.RoutedRequest;
import io.mortise.spi.routing.Router;
import io.mortise.spi.session.SystemSession;
import org.jspecify.annotations.Nullable;

/** Decides from the current view whether this node serves a request, redirects it or refuses it. */
final class SlotRouter implements Router {

    static final String DOWN = "CLUSTERDOWN The cluster is down";
    private static final String KEYS_SPLIT = "TRYAGAIN Multiple keys request during rehashing of slot";

    private final SystemServer server;
    private final ClusterSettings settings;
    private final SlotTable table;
    private final Heartbeats heartbeats;
    private final SlotExports exports;
    private final SlotImports imports;
    private final PubSubForwarder forwarder;
    private final Shards shards;

    SlotRouter(
            SystemServer server,
            ClusterSettings settings,
            SlotTable table,
            Heartbeats heartbeats,
            SlotExports exports,
            SlotImports imports,
            PubSubForwarder forwarder,
            Shards shards) {
        this.server = server;
        this.settings = settings;
        this.table = table;
        this.heartbeats = heartbeats;
        this.exports = exports;
        this.imports = imports;
        this.forwarder = forwarder;
        this.shards = shards;
    }

    /** After a pause of the process, requests may arrive before the reconciler has seen that the lease has expired. */
    @Override
    public void batchStarting() {
        if (table.isUp() && !heartbeats.holdsLease()) {
            table.markDown();
        }
    }

    /** Longer than a target may wait for a lagging replica, but too short for the stall here to cause a failover. */
    @Override
    public long maxRemoteWaitMillis() {
        return settings.nodeTimeout.get() * 3 / 4;
    }

    @Override
    public boolean serves(int slot) {
        return table.serves(slot);
    }

    @Override
    public @Nullable String redirection(RoutedRequest request) {
        if (request.slot() == RoutedRequest.SEVERAL_SLOTS) {
            return request.isNested()
                    ? "ERR Command '" + request.commands().get(0).name()
                            + "' in script attempted to access keys that don't hash to the same slot"
                    : "CROSSSLOT Keys in request don't hash to the same slot";
        }
        SlotTable.Plan current = table.current();
        Shard owner = current.view().topology().ownerOf(request.slot());
        if (owner == null) {
            return request.isNested()
                    ? "ERR Script attempted to access a slot not served"
                    : "CLUSTERDOWN Hash slot not served";
        }
        // A script that has begun is not cut short when the lease ends under it.
        boolean up = request.isNested() ? SlotTable.Plan.isUp(current.view(), settings) : current.up();
        String refusal = up ? null : refusalWhileDown(current.view(), request);
        if (refusal != null) {
            return refusal;
        }
        refusal = route(current.view(), owner, request);
        if (refusal == null || !request.isNested()) {
            return refusal;
        }
        return refusal.startsWith("TRYAGAIN")
                ? refusal
                : "ERR Script attempted to access a non local key in a cluster node";
    }

    @Override
    public boolean hasChannels(int slot) {
        return table.view().shard().slots().contains(slot);
    }

    @Override
    public void published(SystemSession session, boolean sharded, Bytes channel, Bytes message) {
        forwarder.send(session, sharded, channel, message);
    }

    @Override
    public Transfer transfer(int slot) {
        return exports.transfer(slot);
    }

    @Override
    public Shards shards() {
        return shards;
    }

    private @Nullable String refusalWhileDown(ClusterView view, RoutedRequest request) {
        boolean aboutChannels = request.keyCount() == 0;
        boolean allowed = aboutChannels ? settings.shardChannelsWhenDown.get() : settings.readsWhenDown.get();
        if (!allowed || !view.confirmed() || (view.isPrimary() && !view.leads())) {
            return DOWN;
        }
        return writes(request) ? DOWN + " and only accepts read commands" : null;
    }

    private @Nullable String route(ClusterView view, Shard owner, RoutedRequest request) {
        boolean isOwn = owner.id().equals(view.me().shard());
        if (isOwn && (view.leads() || (view.isInSync() && ReadOnlyFlag.isSet(request.session()) && !writes(request)))) {
            MigrationMark move = owner.migrating().get(request.slot());
            return move == null ? null : routeAtSource(view, move, request);
        }
        if (isOwn && request.keyCount() == 0) {
            return null;
        }
        if (view.leads() && view.shard().importing().containsKey(request.slot())) {
            if (imports.isSuperseded(request.session())) {
                return "TRYAGAIN This attempt to move keys was given up";
            }
            if (isMigrate(request) || imports.hasAdopted(request.slot())) {
                return null;
            }
            if (AskingFlag.appliesTo(request)) {
                return request.keyCount() > 1 && request.missingKeyCount() > 0 ? KEYS_SPLIT : null;
            }
        }
        return redirect("MOVED", view.topology().primaryOf(owner), request);
    }

    private @Nullable String routeAtSource(ClusterView view, MigrationMark move, RoutedRequest request) {
        int missing = isMigrate(request) ? 0 : request.missingKeyCount();
        if (exports.isInDoubt(request.slot()) && (writes(request) || missing > 0)) {
            return "TRYAGAIN The move of this slot was interrupted, and is being checked";
        }
        if (missing == 0) {
            return null;
        }
        Topology topology = view.topology();
        return missing < request.keyCount()
                ? KEYS_SPLIT
                : redirect("ASK", topology.primaryOf(topology.shard(move.peer())), request);
    }

    private static boolean writes(RoutedRequest request) {
        return request.commands().stream().anyMatch(command -> command.has(Flag.WRITE));
    }

    /** {@code MIGRATE} is not redirected for a missing key. */
    private static boolean isMigrate(RoutedRequest request) {
        return request.commands().size() == 1
                && request.commands().get(0).name().equals("migrate");
    }

    private String redirect(String code, Node to, RoutedRequest request) {
        EndpointFormat endpoints = EndpointFormat.of(request.session(), server, settings);
        return code + " " + request.slot() + " " + requireNonNullElse(endpoints.endpoint(to), "") + ":"
                + endpoints.port(to);
    }
}
