package io.mortise.replication;

import static io.mortise.replication.RoleCommands.refuseIf;

import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.command.Wait;
import io.mortise.replication.service.Replication.Role;
import io.mortise.spi.session.SystemSession;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that replicas send, and the one that waits for them. */
final class SyncCommands {

    private final Supplier<RoleManager> started;

    SyncCommands(Supplier<RoleManager> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(
                syncing("PSYNC", "replicationid offset:integer")
                        .summary("Turns the connection into a replica's, which goes on from the offset if it can.")
                        .arity(-3)
                        .handler(call -> partialSync(call, started.get())),
                syncing("SYNC", "")
                        .summary("Sends a snapshot, and then every write.")
                        .arity(1)
                        .handler(call -> admit(call, started.get(), false, null)),
                Family.SERVER
                        .command("REPLCONF", "[<option value>...]")
                        .summary("Tells a primary about a replica, and how far that has come.")
                        .arity(-1)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.ALLOW_BUSY)
                        .handler(call -> configure(call, started.get())),
                Family.SERVER
                        .command("DEBUG CHANGE-REPL-ID", "")
                        .summary("Changes the replication id, so that a replica that reconnects needs a full sync.")
                        .arity(2)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.STALE, Flag.DEBUGGING)
                        .scope(Scope.SERVER)
                        .handler(call -> {
                            started.get().history.changeId();
                            call.reply().ok();
                        }),
                Family.of("generic", "connection")
                        .command("WAIT", "numreplicas:integer timeout:integer")
                        .summary(
                                "Waits until that many replicas have the connection's writes, and counts those that do.")
                        .arity(3)
                        .flags(Flag.BLOCKING)
                        .tips(Tip.ALL_SHARDS, Tip.MINIMUM)
                        .handler(call -> await(call, started.get())));
    }

    private static Command.Builder syncing(String name, String syntax) {
        return Family.SERVER
                .command(name, syntax)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.NO_ASYNC_LOADING, Flag.NO_MULTI)
                .scope(Scope.SERVER);
    }

    private static void partialSync(Call call, RoleManager roles) {
        String id = call.bytes(1).toString();
        long nextByte = call.integer(2);
        if (call.count() > 3 && call.is(3, "FAILOVER")) {
            refuseIf(roles.context.isSupervised(), "FAILOVER not allowed in cluster mode.");
            refuseIf(roles.watch.isActive(), RoleCommands.FAILOVER_UNDER_SENTINEL);
            refuseIf(!roles.isReplica(), "PSYNC FAILOVER can't be sent to a master.");
            refuseIf(
                    !id.equalsIgnoreCase(roles.history.syncPoint().id()),
                    "PSYNC FAILOVER replid must match my replid.");
            RoleCommands.logRequest(call, "PSYNC FAILOVER");
            roles.promote();
        }
        admit(call, roles, true, id.equals("?") ? null : new ReplicationStream.SyncPoint(id, nextByte - 1, 0));
    }

    private static void admit(
            Call call, RoleManager roles, boolean acknowledges, ReplicationStream.@Nullable SyncPoint wanted) {
        SystemSession session = SystemSession.of(call);
        refuseIf(!call.canBlock() || roles.replicas.of(session) != null, "this connection cannot be a replica's");
        if (roles.failover.isUnderWay()) {
            throw new CommandException("NOMASTERLINK Can't SYNC while failing over");
        }
        if (roles.isReplica() && roles.role() != Role.CONNECTED) {
            throw new CommandException("NOMASTERLINK Can't SYNC while not connected with my master");
        }
        ReplconfOptions replconf = new ReplconfOptions(session);
        if (replconf.wasIntroducedToOtherThan(roles.watch::identity)) {
            throw new CommandException("NOMASTERLINK This server's role has changed since the handshake");
        }
        String refusal = roles.context
                .supervisor()
                .map(supervisor -> supervisor.syncRefusal(replconf.identity()))
                .orElse(null);
        if (refusal != null) {
            throw new CommandException(refusal);
        }
        roles.replicas.admit(session, acknowledges, wanted);
        roles.startTimer();
        call.reply().ok();
    }

    private static void configure(Call call, RoleManager roles) {
        if (call.count() % 2 == 0) {
            throw CommandException.syntax();
        }
        for (int position = 1; position < call.count(); position += 2) {
            if (call.canBlock() && (call.is(position, "ACK") || call.is(position, "GETACK"))) {
                acknowledge(call, position, roles); // Neither has a reply.
                return;
            }
            if (call.count() == 3 && call.is(position, ReplconfOptions.INTRODUCE) && !roles.context.isSupervised()) {
                introduce(call, roles);
                return;
            }
            refuseIf(
                    call.is(position, ReplconfOptions.IDENTITY) && !roles.context.isSupervised(),
                    "This instance has cluster support disabled");
            setOption(call, position);
        }
        call.reply().ok();
    }

    private static void acknowledge(Call call, int position, RoleManager roles) {
        ReplicaLink replica = roles.replicas.of(SystemSession.of(call));
        long applied = Numbers.parseOr(call.bytes(position + 1), -1);
        if (replica != null && applied >= 0 && call.is(position, "ACK")) {
            replica.setFlags(flags(call, position + 2));
            boolean hasSyncedOffset = call.count() > position + 3 && call.is(position + 2, "FACK");
            roles.replicas.acknowledge(
                    replica, applied, hasSyncedOffset ? Numbers.parseOr(call.bytes(position + 3), -1) : -1);
        }
    }

    private static Set<AckFlag> flags(Call call, int first) {
        Set<AckFlag> flags = EnumSet.noneOf(AckFlag.class);
        for (int position = first; position < call.count(); position += 2) {
            for (AckFlag flag : AckFlag.values()) {
                if (call.is(position, flag.name())) {
                    flags.add(flag);
                }
            }
        }
        return flags;
    }

    private static void introduce(Call call, RoleManager roles) {
        String replica = call.bytes(2).toString();
        refuseIf(!ReplicationSettings.isHost(replica), "REPLCONF introduce is too long, or is not one word");
        Introduction introduction = roles.watch.introduceTo(replica);
        ReplconfOptions replconf = new ReplconfOptions(SystemSession.of(call));
        replconf.set(ReplconfOptions.IDENTITY, replica);
        replconf.set(ReplconfOptions.PRIMARY_IDENTITY, introduction.primary());
        replconf.set(ReplconfOptions.TOLD_RELEASED, introduction.mode() == Introduction.Mode.RELEASED ? "1" : "0");
        call.reply().status(introduction.answer());
    }

    private static void setOption(Call call, int position) {
        ReplconfOptions replconf = new ReplconfOptions(SystemSession.of(call));
        String option = call.bytes(position).toString().toLowerCase(Locale.ROOT);
        String value = call.bytes(position + 1).toString();
        switch (option) {
            case ReplconfOptions.PORT -> replconf.set(option, Long.toString(call.integerIn(position + 1, 0, 0xFFFF)));
            case ReplconfOptions.RDB_ONLY -> replconf.set(option, Long.toString(call.integerIn(position + 1, 0, 1)));
            case ReplconfOptions.HOST, ReplconfOptions.IDENTITY, ReplconfOptions.VERSION -> {
                refuseIf(!ReplicationSettings.isHost(value), "REPLCONF " + option + " is too long, or is not one word");
                replconf.set(option, value);
            }
            case ReplconfOptions.RDB_FILTER ->
                replconf.set(option, SnapshotContent.ofFilter(value).name());
            case "capa" -> replconf.addCapability(call.bytes(position + 1));
            default -> throw CommandException.quoting("ERR Unrecognized REPLCONF option: %s", call.bytes(position));
        }
    }

    private static void await(Call call, RoleManager roles) {
        refuseIf(
                roles.isReplica(),
                "WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is"
                        + " configured to be writable (which is not the default) writes to replicas are just local and are"
                        + " not propagated.");
        long wanted = call.integer(1);
        long deadline = Wait.deadlineInMillis(call, 2);
        long position = SystemSession.of(call).writtenUpTo();
        IntSupplier count = () -> {
            long offset = roles.history.offsetOf(position);
            return roles.replicas.count(replica -> replica.acknowledged() >= offset);
        };
        int already = count.getAsInt();
        if (already >= wanted || !call.canBlock()) {
            call.reply().integer(already);
            return;
        }
        CompletableFuture<Consumer<Reply>> answer = new CompletableFuture<>();
        if (deadline != Wait.FOREVER) {
            answer.completeOnTimeout(
                    reply -> reply.integer(count.getAsInt()), deadline - call.now(), TimeUnit.MILLISECONDS);
        }
        roles.replicas.watch(
                () -> {
                    int reached = count.getAsInt();
                    if (reached >= wanted) {
                        answer.complete(reply -> reply.integer(reached));
                    }
                },
                answer);
        call.replyLater(answer);
    }
}
