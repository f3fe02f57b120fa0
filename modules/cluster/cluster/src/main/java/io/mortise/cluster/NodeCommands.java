package io.mortise.cluster;

import static io.mortise.cluster.ClusterCommandSupport.adminCommand;
import static io.mortise.cluster.ClusterCommandSupport.readCommand;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.LeadershipChange;
import io.mortise.cluster.topology.MembershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.coordination.Address;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code CLUSTER} subcommands that add and remove nodes, and change their roles. */
final class NodeCommands {

    private static final Logger LOG = LoggerFactory.getLogger(NodeCommands.class);
    private static final int HIGHEST_PORT = 65535;
    private static final Duration LEAVE_TIMEOUT = Duration.ofSeconds(5);

    private final ClusterCommandSupport support;
    private final Consumer<Boolean> resetNode;

    /** @param resetNode replaces the node by an empty one, with a new id if its argument is true */
    NodeCommands(ClusterCommandSupport support, Consumer<Boolean> resetNode) {
        this.support = support;
        this.resetNode = resetNode;
    }

    List<Command> commands() {
        return Stream.of(membership(), roles(), bookkeeping())
                .flatMap(List::stream)
                .toList();
    }

    private List<Command> membership() {
        return List.of(
                adminCommand("MEET", "ip port:integer [cluster-bus-port:integer]")
                        .summary("Brings this node and another into one cluster.")
                        .arity(-4)
                        .handler(support.deferred(NodeCommands::meet)),
                adminCommand("FORGET", "node-id")
                        .summary("Removes a node from the whole cluster.")
                        .arity(3)
                        .handler(support.deferred(NodeCommands::forget)),
                readCommand("RESET", "[HARD | SOFT]")
                        .summary("Takes this node out of its cluster; HARD also gives it a new id.")
                        .arity(-2)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT)
                        .scope(Scope.SERVER)
                        .handler(support.deferred(this::reset)));
    }

    private static Runnable meet(Call call, ClusterNode node) {
        if (call.count() > 5) {
            throw CommandException.badSubcommand(call);
        }
        long port = call.integer(3, "ERR Invalid base port specified: " + call.bytes(3));
        long busPort = call.count() == 5
                ? call.integer(4, "ERR Invalid bus port specified: " + call.bytes(4))
                : port + ClusterSettings.BUS_PORT_OFFSET;
        String host = call.bytes(2).toString();
        if (!host.matches("[\\w.:%-]{1,255}")
                || Math.min(port, busPort) <= 0
                || Math.max(port, busPort) > HIGHEST_PORT) {
            throw CommandException.quoting("ERR Invalid node address specified: %s:%s", call.bytes(2), call.bytes(3));
        }
        return () -> node.handshake.meet(new Address(host, (int) busPort));
    }

    private static Runnable forget(Call call, ClusterNode node) {
        String id = call.bytes(2).toString();
        if (id.equals(node.id())) {
            throw new CommandException("ERR I tried hard but I can't forget myself...");
        }
        if (id.equals(node.view().primary().id())) {
            throw new CommandException("ERR Can't forget my master!");
        }
        String client = client(call);
        return () -> {
            node.changes.commit(new MembershipChange.Forget(id, node.id()));
            LOG.info("CLUSTER FORGET {} was requested by the client {}", id, client);
            if (node.member.members().containsKey(id)) {
                ClusterBus.await(
                        node.member.remove(id),
                        LEAVE_TIMEOUT.multipliedBy(4),
                        "TRYAGAIN The node is still in the Raft group");
            }
        };
    }

    private Runnable reset(Call call, ClusterNode node) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        boolean hard = call.count() == 3 && call.is(2, "HARD");
        if (call.count() == 3 && !hard && !call.is(2, "SOFT")) {
            throw CommandException.syntax();
        }
        if (node.view().isPrimary() && call.keyspace().size() > 0) {
            throw new CommandException("ERR CLUSTER RESET can't be called with master nodes containing keys");
        }
        LOG.info("CLUSTER RESET was requested by the client {}", client(call));
        return () -> {
            leave(node);
            resetNode.accept(hard);
        };
    }

    /** A node that cannot reach its cluster is reset all the same, and has to be forgotten there later. */
    private static void leave(ClusterNode node) {
        ClusterView view = node.view();
        if (view.confirmed() && view.topology().nodes().size() > 1) {
            CompletableFuture<Void> gone = node.store
                    .propose(node.member, new MembershipChange.Forget(node.id(), node.id()))
                    .thenCompose(forgotten -> node.member.remove(node.id()));
            try {
                ClusterBus.await(gone, LEAVE_TIMEOUT, "The cluster may not know that this node has left");
            } catch (ClusterException e) {
                LOG.warn("{}. Run CLUSTER FORGET {} there", e.error(), node.id());
            }
        }
    }

    private List<Command> roles() {
        return List.of(
                adminCommand("REPLICATE", "node-id")
                        .summary("Makes this node a replica of a primary.")
                        .arity(3)
                        .scope(Scope.SERVER)
                        .handler(support.deferred(NodeCommands::replicate)),
                adminCommand("FAILOVER", "[FORCE | TAKEOVER]")
                        .summary("Has this replica take over from its primary.")
                        .arity(-2)
                        .handler(support.immediate(NodeCommands::failOver)));
    }

    private static Runnable replicate(Call call, ClusterNode node) {
        String primary = call.bytes(2).toString();
        if (node.view().isPrimary() && call.keyspace().size() > 0 && !primary.equals(node.id())) {
            throw MembershipChange.Replicate.notEmpty();
        }
        String client = client(call);
        return () -> {
            node.changes.commit(new MembershipChange.Replicate(node.id(), primary));
            LOG.info("CLUSTER REPLICATE {} was requested by the client {}", primary, client);
        };
    }

    /** As in Redis, the reply does not wait for the outcome. */
    private static void failOver(Call call, ClusterNode node) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        boolean allowDataLoss = call.count() == 3 && call.is(2, "TAKEOVER");
        if (call.count() == 3 && !allowDataLoss && !call.is(2, "FORCE")) {
            throw CommandException.syntax();
        }
        ClusterView view = node.view();
        if (view.leads() || (view.isPrimary() && !allowDataLoss)) {
            throw new CommandException("ERR You should send CLUSTER FAILOVER to a replica");
        }
        if (call.count() == 2) {
            failOverCoordinated(node, client(call));
        } else if (allowDataLoss || view.isInSync()) {
            node.failover.takeOver(allowDataLoss, client(call));
        } else {
            throw new CommandException("ERR This replica is not in sync, and may lack acknowledged writes."
                    + " CLUSTER FAILOVER TAKEOVER promotes it all the same");
        }
        call.reply().ok();
    }

    private static void failOverCoordinated(ClusterNode node, String client) {
        Node primary = node.view().primary();
        if (primary.failed() || node.heartbeats.isSilent(primary)) {
            throw new CommandException("ERR Master is down or failed, please use CLUSTER FAILOVER FORCE");
        }
        node.executor.execute(() -> {
            try {
                node.failover.takeOverCoordinated(client);
            } catch (ClusterException e) {
                LOG.warn("CLUSTER FAILOVER was given up: {}", e.error());
            }
        });
    }

    private static String client(Call call) {
        return ClientLine.brief(SystemSession.of(call));
    }

    private List<Command> bookkeeping() {
        return List.of(
                adminCommand("SET-CONFIG-EPOCH", "config-epoch:integer")
                        .summary("Gives a lone node its first epoch.")
                        .arity(3)
                        .handler(support.deferred(NodeCommands::setEpoch)),
                adminCommand("BUMPEPOCH", "")
                        .summary("Gives this node's shard the greatest epoch, unless it has it.")
                        .arity(2)
                        .tips(Tip.NONDETERMINISTIC)
                        .handler(support.deferredWithStatus((call, node) -> () -> bumpEpoch(node))),
                adminCommand("SAVECONFIG", "")
                        .summary("Writes the node's own file again.")
                        .arity(2)
                        .flags(Flag.LONG_RUNNING)
                        .handler(support.immediate(NodeCommands::save)));
    }

    private static Runnable setEpoch(Call call, ClusterNode node) {
        long epoch = call.integer(2);
        if (epoch < 0 || epoch > Long.MAX_VALUE / 2) {
            throw new CommandException("ERR Invalid config epoch specified: " + epoch);
        }
        return () -> node.changes.commit(new LeadershipChange.SetEpoch(node.id(), epoch));
    }

    private static String bumpEpoch(ClusterNode node) {
        long before = node.view().shard().epoch();
        node.changes.commit(new LeadershipChange.BumpEpoch(node.id()));
        long after = node.view().shard().epoch();
        return (after == before ? "STILL " : "BUMPED ") + after;
    }

    private static void save(Call call, ClusterNode node) {
        try {
            node.store.saveAgain();
        } catch (IOException e) {
            throw new CommandException("ERR error saving the cluster node config: " + e.getMessage());
        }
        call.reply().ok();
    }
}
