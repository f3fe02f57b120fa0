package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication;
import io.mortise.replication.service.Supervisor;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Publishes replication: its settings, its commands, its part in the server's start and stop, and its service. */
@Component(service = {Extension.class, Replication.class})
public final class ReplicationExtension implements SystemExtension, Replication {

    private final ReplicationSettings settings = new ReplicationSettings();

    /** The requests of bundles that started before this one. They run when this one starts. */
    private final List<Consumer<RoleManager>> early = new ArrayList<>();

    private final ShardImport shardImport = new ShardImport(this::roles);

    private volatile @Nullable Persistence persistence;
    private volatile @Nullable Supervisor supervisor;
    private volatile @Nullable RoleManager roles;
    private boolean awaitsPersistence;

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new RoleCommands(this::roles).commands(),
                        new SyncCommands(this::roles).commands(),
                        new InSyncCommands(this::roles).commands(),
                        shardImport.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (server.isClustered() && settings.primary.get().isPresent()) {
            throw new StartupException(
                    server.settings().originOf(settings.primary) + ": replicaof is not allowed in cluster mode");
        }
        RoleManager starting = new RoleManager(
                new ReplicationContext(
                        server,
                        settings,
                        () -> Optional.ofNullable(persistence),
                        () -> Optional.ofNullable(supervisor)),
                this);
        InSyncFile.Content stored = server.isClustered() ? null : new InSyncFile(server.settings()).read();
        roles = starting;
        settings.minReplicas.onChange(changed -> starting.reviewSettings());
        settings.maxLag.onChange(changed -> starting.reviewSettings());
        settings.sentinelWriteAck.onChange(changed -> starting.watch.reviewSettings());
        starting.context.persistence().ifPresent(files -> files.setReplicator(new ReplicatorAdapter(starting)));
        awaitsPersistence = persistence != null && server.commands().all().isEmpty();
        starting.context.underGate(() -> {
            settings.primary.get().ifPresent(starting::follow);
            if (stored != null) {
                starting.watch.restore(stored);
            }
            early.forEach(request -> request.accept(starting));
            shardImport.start(server);
        });
    }

    @Override
    public void ready() {
        if (!awaitsPersistence) {
            roles().context.underGate(() -> roles().open(null));
        }
    }

    @Override
    public void report(Report report) {
        ReplicationReport.add(report, roles());
        shardImport.report(report);
    }

    @Override
    public @Nullable String notReadyReason() {
        return roles().notReadyReason();
    }

    @Override
    public void resetStatistics() {
        roles().replicas.resetStatistics();
    }

    @Override
    public CompletableFuture<?> drain() {
        return roles().drain();
    }

    @Override
    public void prepareToStop(Saving saving) {
        roles().replicas.flush();
    }

    @Override
    public void stop() {
        shardImport.stop();
        roles().close();
    }

    @Override
    public Status status() {
        RoleManager started = roles;
        return started == null ? new Status(Role.PRIMARY, null, ReplicationStream.NO_ID, 0) : started.status();
    }

    @Override
    public boolean isLoaded() {
        RoleManager started = roles;
        return started != null && started.isLoaded();
    }

    @Override
    public List<Replica> replicas() {
        RoleManager started = roles;
        return started == null
                ? List.of()
                : started.replicas.all().stream()
                        .filter(link -> !link.isGone())
                        .map(this::describe)
                        .toList();
    }

    @Override
    public void follow(String host, int port) {
        whenStarted(started -> started.follow(new Address(host, port)));
    }

    @Override
    public void detach() {
        whenStarted(RoleManager::detach);
    }

    @Override
    public void promote() {
        whenStarted(RoleManager::promote);
    }

    @Override
    public void requireAcknowledgement(Set<String> identities, long timeoutMillis) {
        whenStarted(started -> started.replicas.ackBarrier.require(identities, timeoutMillis));
    }

    @Override
    public Subscription pauseWrites() {
        return roles().pauseWrites();
    }

    @Override
    public Subscription supervise(Supervisor chosen) {
        supervisor = chosen;
        return () -> {
            if (chosen.equals(supervisor)) {
                supervisor = null;
            }
        };
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    void setPersistence(Persistence published) {
        persistence = published;
    }

    void unsetPersistence(Persistence withdrawn) {
        if (withdrawn.equals(persistence)) {
            persistence = null;
        }
    }

    private Replica describe(ReplicaLink link) {
        long acknowledged = link.acknowledged();
        boolean eligible = supervisor != null ? !link.reports(AckFlag.UNSAVED) : link.reports(AckFlag.ELIGIBLE);
        boolean online = acknowledged >= 0 && eligible;
        return new Replica(
                link.identity, link.address, online, online ? acknowledged : 0, link.reports(AckFlag.STOPPING));
    }

    private void whenStarted(Consumer<RoleManager> request) {
        RoleManager started = roles;
        if (started == null) {
            early.add(request);
        } else {
            request.accept(started);
        }
    }

    private RoleManager roles() {
        return requireNonNull(roles, "The extension has not started");
    }

    /** The node as the data files see it. */
    private record ReplicatorAdapter(RoleManager roles) implements Persistence.Replicator {

        @Override
        public @Nullable String bookmark() {
            return roles.history.bookmark();
        }

        @Override
        public void loaded(@Nullable String bookmark) {
            roles.open(bookmark);
        }

        @Override
        public int countSynced(long position) {
            long offset = roles.history.offsetOf(position);
            return roles.replicas.count(replica -> replica.synced() >= offset);
        }

        @Override
        public void askReplicas() {
            roles.replicas.requestAcknowledgements();
        }
    }
}
