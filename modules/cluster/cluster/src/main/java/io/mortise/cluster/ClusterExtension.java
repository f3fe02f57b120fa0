package io.mortise.cluster;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.replication.service.Replication;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes the cluster's commands and settings. Unless {@code cluster-enabled} is set, it starts nothing. */
@Component(service = Extension.class)
public final class ClusterExtension implements SystemExtension {

    private static final Logger LOG = LoggerFactory.getLogger(ClusterExtension.class);

    private final ClusterSettings settings = new ClusterSettings();
    private final ClusterCommandSupport support = new ClusterCommandSupport(this::node);
    private final SlotStatistics slotStatistics = new SlotStatistics(support);
    private final ClusterScan scan = new ClusterScan(support);
    private final SlotMigrationCommands migrations = new SlotMigrationCommands(support);
    private final Replication replication;

    private volatile @Nullable ClusterNode node;
    private Subscription sessions = () -> {};

    @Activate
    public ClusterExtension(@Reference Replication replication) {
        this.replication = replication;
    }

    @Override
    public List<Command> commands() {

        return Stream.of(
                        new RoutingFlagCommands(support).commands(),
                        new TopologyCommands(support).commands(),
                        new SlotCommands(support).commands(),
                        new SlotDataCommands(support).commands(),
                        slotStatistics.commands(),
                        scan.commands(),
                        migrations.commands(),
                        new NodeCommands(support, this::resetNode).commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(settings.all().stream(), Stream.<Setting<?>>of(slotStatistics.enabled))
                .toList();
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (!server.isClustered()) {
            return;
        }
        if (!server.commands().all().isEmpty()) {
            throw new StartupException("The cluster's bundle cannot be replaced on a running node; restart the node");
        }
        try {
            node = new ClusterNode(
                    server, settings, replication, Executors.newCachedThreadPool(ClusterThreads.named("task")));
        } catch (IOException | ClusterException e) {
            throw new StartupException("The cluster node cannot start: " + e.getMessage(), e);
        }
        replication.detach();
        slotStatistics.start(server);
        sessions = server.sessions().listen(ReadOnlyFlag::clear);
    }

    @Override
    public void ready() {
        ClusterNode running = node;
        if (running != null) {
            running.start();
        }
    }

    @Override
    public void report(Report report) {
        ClusterNode running = node;
        if (running != null) {
            report.add("server", "redis_mode", "cluster");
            report.add("cluster", "cluster_enabled", 1);
            if (report.wants("clusterstate")) {
                ClusterState.fields(running.table, running.member, running.heartbeats)
                        .forEach((name, value) -> report.add("clusterstate", name, value));
            }
        }
    }

    @Override
    public void resetStatistics() {
        slotStatistics.reset();
    }

    @Override
    public @Nullable String notReadyReason() {
        ClusterNode running = node;
        return running == null ? null : running.notReadyReason();
    }

    @Override
    public CompletableFuture<?> drain() {
        ClusterNode running = node;
        if (running == null || running.server.isStopping()) {
            return CompletableFuture.completedFuture(null);
        }
        String seconds = requireNonNull(running.server.settings().find("shutdown-timeout"))
                .text();
        return running.shutdown.begin(Duration.ofSeconds(Long.parseLong(seconds)));
    }

    @Override
    public synchronized void stop() {
        ClusterNode running = node;
        if (running != null) {
            sessions.close();
            slotStatistics.stop();
            running.executor.shutdownNow();
            running.stop();
            ClusterThreads.awaitEnd(running.executor);
        }
    }

    private ClusterNode node() {
        ClusterNode running = node;
        if (running == null) {
            throw new CommandException("ERR This instance has cluster support disabled");
        }
        return running;
    }

    /** For {@code CLUSTER RESET}: replaces the node by one that is in no cluster and has no slots or keys. */
    private synchronized void resetNode(boolean withNewId) {
        ClusterNode old = node();
        old.retire();
        try {
            old.member.reset();
            NodeFile.blank(withNewId ? NodeFile.newId() : old.id()).write(old.filePath());
            old.stop();
            ClusterNode fresh = new ClusterNode(old.server, settings, replication, old.executor);
            node = fresh;
            fresh.start();
            fresh.changes.catchUp();
        } catch (IOException | StartupException e) {
            LOG.error("CLUSTER RESET failed; the node serves nothing until it is restarted", e);
            throw new ClusterException("ERR The node cannot start over: " + e.getMessage());
        }
    }
}
