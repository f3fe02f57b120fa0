package io.mortise.replication;

import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Scope;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication.Address;
import io.mortise.spi.SystemServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * {@code CLUSTER IMPORT}: a cluster's shard follows a server outside the cluster, until a migration cuts over.
 *
 * <p>The shard's primary stays a primary. It applies the source's stream as its own writes, so its replicas and files get
 * them as usual. The source's address is a persistent state, which is replicated and saved with the data. So every copy of
 * incomplete data is marked as such: after a failover or a restart, the shard's primary still sends clients to the
 * source, and syncs anew.
 */
final class ShardImport {

    static final String STATE = "cluster-import";

    private static final Logger LOG = LoggerFactory.getLogger(ShardImport.class);
    private static final String SOURCE = "source";
    private static final String COMMAND = "cluster|import";

    private final Supplier<RoleManager> started;
    private final List<ImportLink> cancelled = new ArrayList<>();
    private List<Subscription> whileImporting = List.of();
    private Subscription listening = () -> {};

    /** Changes only under the gate. */
    private volatile @Nullable ImportLink link;

    ShardImport(Supplier<RoleManager> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(Family.of("cluster")
                .command(
                        "CLUSTER IMPORT",
                        "<FROM host port:integer | FINISH <replication-id offset:integer | FORCE> | ABORT>")
                .summary("Has this empty shard follow a server outside the cluster, then serve that data, or drop it.")
                .arity(-3)
                .flags(Flag.WRITE, Flag.ADMIN, Flag.NO_SCRIPT, Flag.NO_MULTI)
                .scope(Scope.SERVER)
                .handler(this::run));
    }

    void start(SystemServer server) {
        if (server.isClustered()) {
            listening = server.state(STATE).listen(() -> review(server));
            review(server);
        }
    }

    void report(Report report) {
        Optional.ofNullable(link)
                .ifPresent(running -> running.report((name, value) -> report.add("replication", name, value)));
    }

    /** The caller must hold no lock. */
    void stop() {
        listening.close();
        started.get().context.underGate(this::cancelLink);
        cancelled.forEach(ImportLink::awaitEnd);
        whileImporting.forEach(Subscription::close);
    }

    private void run(Call call) {
        RoleCommands.refuseIf(!call.server().isClustered(), "This instance has cluster support disabled");
        ImportLink running = link;
        if (call.is(2, "FROM") && call.count() == 5) {
            follow(call, running);
        } else if (call.is(2, "ABORT") && call.count() == 3) {
            required(running);
            call.keyspace().clear();
            end(call, "is given up, and its keys are dropped");
        } else if (call.is(2, "FINISH") && call.count() == 4 && call.is(3, "FORCE")) {
            required(running);
            end(call, "is ended by force, with the keys that have arrived");
        } else if (call.is(2, "FINISH") && call.count() == 5) {
            RoleCommands.refuseIf(
                    !required(running).hasReached(call.bytes(3).toString(), call.integer(4)),
                    "The import has not reached that offset");
            end(call, "is complete");
        } else {
            throw CommandException.syntax();
        }
        call.reply().ok();
    }

    private void follow(Call call, @Nullable ImportLink running) {
        String host = call.bytes(3).toString();
        Address source = new Address(host, (int) call.integerIn(4, 1, 0xFFFF, "ERR Invalid source port"));
        RoleCommands.refuseIf(!ReplicationSettings.isHost(host), "Invalid source host");
        RoleCommands.refuseIf(
                running == null && call.keyspace().size() > 0,
                "An import would replace this node's keys; flush it first");
        if (running != null && running.hasStopped()) {
            cancelLink();
        }
        call.putState(STATE, SOURCE, Bytes.of(source.toString()));
    }

    private static ImportLink required(@Nullable ImportLink running) {
        if (running == null) {
            throw new CommandException("ERR This shard imports nothing");
        }
        return running;
    }

    private void end(Call call, String outcome) {
        LOG.info(
                "The import from {} {}, at the request of {}",
                required(link).source(),
                outcome,
                call.session().remoteAddress());
        // A full sync that had dropped the old data for lack of room has left the files waiting for the new data.
        started.get().context.persistence().filter(Persistence::isSuspended).ifPresent(Persistence::dataReplaced);
        call.putState(STATE, SOURCE, null);
    }

    /** Makes the link and the guard match the state. No command runs meanwhile. */
    private void review(SystemServer server) {
        Bytes stored = server.state(STATE).all().get(SOURCE);
        if (stored == null) {
            cancelLink();
            whileImporting.forEach(Subscription::close);
            whileImporting = List.of();
            return;
        }
        String text = stored.toString();
        int colon = text.lastIndexOf(':');
        Address source = new Address(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
        ImportLink running = link;
        if (running != null) {
            running.setSource(source);
        } else {
            ImportLink fresh = new ImportLink(started.get(), source);
            link = fresh;
            fresh.start();
        }
        if (whileImporting.isEmpty()) {
            // The source decides when a key expires or is evicted.
            whileImporting = List.of(server.guard(this::redirection), server.suspendExpiry());
        }
    }

    private void cancelLink() {
        ImportLink running = link;
        cancelled.removeIf(ImportLink::hasEnded);
        if (running != null) {
            running.cancel();
            cancelled.add(running);
            link = null;
        }
    }

    private @Nullable String redirection(Guard.Attempt attempt) {
        ImportLink running = link;
        if (running == null || attempt.command().name().equals(COMMAND)) {
            return null;
        }
        if (!attempt.keys().isEmpty()) {
            return "MOVED " + attempt.keys().get(0).slot() + " " + running.source();
        }
        return attempt.command().isWrite(attempt)
                ? "READONLY This shard takes no writes while it imports from " + running.source()
                : null;
    }
}
