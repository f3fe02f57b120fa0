package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.replication.service.Replication.Address;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The commands that show and change the server's role. */
final class RoleCommands {

    static final String FAILOVER_UNDER_SENTINEL =
            "FAILOVER not allowed while sentinels keep an in-sync set. Use SENTINEL FAILOVER, which loses no write.";

    private static final Logger LOG = LoggerFactory.getLogger(RoleCommands.class);

    private final Supplier<RoleManager> started;

    RoleCommands(Supplier<RoleManager> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(
                replicaOf("REPLICAOF", "Makes the server a replica of another, or a primary."),
                replicaOf("SLAVEOF", "The old name of REPLICAOF."),
                Family.SERVER
                        .command("ROLE", "")
                        .summary("Returns the server's role, with its replicas or its primary.")
                        .arity(1)
                        .flags(Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.FAST)
                        .categories("admin", "dangerous")
                        .handler(call -> role(call.reply(), started.get())),
                Family.SERVER
                        .command("FAILOVER", "[TO host port:integer [FORCE]] [ABORT] [TIMEOUT milliseconds:integer]")
                        .summary("Exchanges roles with a replica, once that has every write.")
                        .arity(-1)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.STALE)
                        .scope(Scope.SERVER)
                        .handler(call -> failOver(call, started.get())));
    }

    private Command replicaOf(String name, String summary) {
        return Family.SERVER
                .command(name, "<host port:integer | NO ONE>")
                .summary(summary)
                .arity(3)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.STALE, Flag.NO_ASYNC_LOADING)
                .scope(Scope.SERVER)
                .handler(call -> replicaOf(call, started.get()));
    }

    private static void replicaOf(Call call, RoleManager roles) {
        refuseIf(roles.context.isSupervised(), "REPLICAOF not allowed in cluster mode.");
        refuseIf(roles.failover.isUnderWay(), "REPLICAOF not allowed while failing over.");
        if (call.is(1, "NO") && call.is(2, "ONE")) {
            if (roles.isReplica()) {
                boolean overrides = roles.watch.checkRoleChange(SystemSession.of(call), true);
                logRequest(call, "REPLICAOF NO ONE");
                roles.promote();
                roles.watch.roleChanged(overrides);
            }
            call.reply().ok();
            return;
        }
        refuseIf(roles.replicas.of(SystemSession.of(call)) != null, "Command is not valid when client is a replica.");
        String host = call.bytes(1).toString();
        int port = (int) call.integerIn(2, 0, 0xFFFF, "ERR Invalid master port");
        refuseIf(!ReplicationSettings.isHost(host), "Invalid master host");
        Address address = new Address(host, port);
        if (roles.follows(address)) {
            call.reply().status("OK Already connected to specified master");
            return;
        }
        boolean overrides = roles.watch.checkRoleChange(SystemSession.of(call), false);
        logRequest(call, "REPLICAOF " + host + " " + port);
        roles.follow(address, null);
        roles.watch.roleChanged(overrides);
        call.reply().ok();
    }

    private static void role(Reply reply, RoleManager roles) {
        PrimaryLink link = roles.primaryLink();
        if (roles.isReplica()) {
            PrimaryLink.State state = link == null ? PrimaryLink.State.STOPPED : link.state();
            reply.array(5);
            reply.bulk("slave");
            reply.bulk(link == null ? "" : link.address.host());
            reply.integer(link == null ? 0 : link.address.port());
            reply.bulk(
                    state == PrimaryLink.State.STOPPED ? "none" : state.name().toLowerCase(Locale.ROOT));
            reply.integer(state == PrimaryLink.State.CONNECTED ? roles.history.offset() : -1);
            return;
        }
        List<ReplicaLink> online =
                roles.replicas.all().stream().filter(ReplicaLink::isStreaming).toList();
        reply.array(3);
        reply.bulk("master");
        reply.integer(roles.history.offset());
        reply.array(online.size());
        for (ReplicaLink replica : online) {
            reply.bulks(List.of(
                    Bytes.of(replica.address.host()),
                    Bytes.of(replica.address.port()),
                    Bytes.of(Math.max(0, replica.acknowledged()))));
        }
    }

    private static void failOver(Call call, RoleManager roles) {
        refuseIf(roles.context.isSupervised(), "FAILOVER not allowed in cluster mode.");
        if (call.count() == 2 && call.is(1, "ABORT")) {
            refuseIf(!roles.failover.isUnderWay(), "No failover in progress.");
            logRequest(call, "FAILOVER ABORT");
            roles.failover.abort("FAILOVER ABORT");
        } else {
            CoordinatedFailover.Plan plan = plan(call);
            check(plan, roles);
            logRequest(call, "FAILOVER");
            roles.failover.begin(plan);
        }
        call.reply().ok();
    }

    private static CoordinatedFailover.Plan plan(Call call) {
        Address target = null;
        long timeout = 0;
        boolean forced = false;
        for (Options options = call.options(1); options.hasNext(); ) {
            if (timeout == 0 && options.accept("TIMEOUT", 1)) {
                timeout = call.integer(options.next());
                refuseIf(timeout <= 0, "FAILOVER timeout must be greater than 0");
            } else if (target == null && options.accept("TO", 2)) {
                String host = call.bytes(options.next()).toString();
                long port = call.integer(options.next());
                target = new Address(host, port == (int) port ? (int) port : -1);
            } else if (!forced && options.accept("FORCE")) {
                forced = true;
            } else {
                throw CommandException.syntax();
            }
        }
        return new CoordinatedFailover.Plan(target, ReplicationContext.now(), timeout, forced);
    }

    private static void check(CoordinatedFailover.Plan plan, RoleManager roles) {
        refuseIf(roles.failover.isUnderWay(), "FAILOVER already in progress.");
        refuseIf(roles.isReplica(), "FAILOVER is not valid when server is a replica.");
        refuseIf(roles.watch.isActive(), FAILOVER_UNDER_SENTINEL);
        refuseIf(roles.replicas.all().isEmpty(), "FAILOVER requires connected replicas.");
        refuseIf(
                plan.forced() && (plan.timeoutMillis() == 0 || plan.target() == null),
                "FAILOVER with force option requires both a timeout and target HOST and IP.");
        if (plan.target() != null) {
            Predicate<ReplicaLink> isTarget = replica -> replica.address.equals(plan.target());
            refuseIf(roles.replicas.count(isTarget) == 0, "FAILOVER target HOST and PORT is not a replica.");
            refuseIf(
                    roles.replicas.count(isTarget.and(ReplicaLink::isStreaming)) == 0,
                    "FAILOVER target replica is not online.");
        }
    }

    static void logRequest(Call call, String request) {
        LOG.info("{} was requested by the client {}", request, ClientLine.brief(SystemSession.of(call)));
    }

    static void refuseIf(boolean refused, String reason) {
        if (refused) {
            throw new CommandException("ERR " + reason);
        }
    }
}
