package io.mortise.sentinel;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Network;
import io.mortise.coordination.Peer;
import io.mortise.coordination.VoterPlacement;
import io.mortise.spi.SystemServer;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sentinel: it creates and connects the parts, and runs the loop that drives them.
 *
 * <p>The monitor of this object guards the state of all the parts, except for volatile fields. It is never held while
 * waiting for the network or the disk. {@link ServerProbe}s and the bus gather results on their own threads and wake
 * the loop, which draws every conclusion.
 *
 * <p>The parts form layers, and none uses a layer above its own:
 *
 * <ol>
 *   <li>{@link PrimaryMonitor}, {@link PeerGossip} and {@link RaftBootstrap} act in each turn of the loop.
 *   <li>{@link MonitoredPrimaries}, {@link PeerSentinels} and {@link SentinelGroup} hold what is known.
 *   <li>{@link ServerProbe}, {@link LocalSentinel}, {@link SentinelEvents} and {@link LoopSignals} serve the layers
 *       above.
 * </ol>
 */
final class Sentinel implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Sentinel.class);

    private static final long TURN_MILLIS = 100;

    private static final long WARNING_PERIOD_MILLIS = 60_000;
    private static final long SAVE_RETRY_MILLIS = 5_000;

    /** How long a sentinel goes on after {@code SENTINEL REMOVE}, to end the in-sync set and tell the servers. */
    private static final long RETIREMENT_MILLIS = 10_000;

    private final SystemServer server;
    final SentinelOptions options = new SentinelOptions();
    final LoopSignals loop = new LoopSignals();
    final FailoverDecisions decisions = new FailoverDecisions(loop::wake);
    final ScriptRunner scripts = new ScriptRunner();
    final SentinelEvents events = new SentinelEvents(scripts);
    private final ExecutorService threads = Executors.newCachedThreadPool(Sentinel::daemon);
    final LocalSentinel self;
    final MonitoredPrimaries primaries;
    final PeerSentinels peers;
    final SentinelGroup group;

    private final ServerConnector connector;
    private final PeerGossip gossip;
    private final RaftBootstrap bootstrap;
    private final Map<MonitoredPrimary, PrimaryMonitor> monitors = new HashMap<>();
    private final List<Retired> retired = new ArrayList<>();

    private Subscription guard = () -> {};
    private long warnedOfRedis = Clock.NEVER;
    private volatile long failedToSave = Clock.NEVER;

    private Sentinel(SystemServer server, Setting<List<List<String>>> setting, Path file)
            throws StartupException, IOException {
        this.server = server;
        int port = port(server);
        self = new LocalSentinel(port, options, events, loop);
        connector = new ServerConnector(server, self);
        primaries = new MonitoredPrimaries(self, decisions, events, scripts, loop, this::newServer);
        peers = new PeerSentinels(self);
        SentinelConfigFile directives = new SentinelConfigFile(self, options, primaries, peers);
        directives.read(setting.get(), line -> server.settings().originOf(setting, line));
        setting.savedAs(() -> {
            synchronized (this) {
                return directives.write();
            }
        });
        try {
            save();
        } catch (IOException e) {
            throw new StartupException(
                    "A sentinel keeps its state in " + file + ", and cannot write it: " + FileErrors.reason(e), e);
        }
        // Not in 'dir', which the stock file sets to /tmp.
        Path folder = file.resolveSibling(file.getFileName() + ".state").resolve(self.id);
        Network network = Network.of(server, () -> server.tls().forReplication(), this::secret);
        Member.Options bus = new Member.Options(
                self.id,
                folder,
                port + SentinelOptions.BUS_OFFSET,
                self.announcedBus(),
                network,
                () -> VoterPlacement.zoneOf(server));
        group = new SentinelGroup(Member.open(bus, decisions, this::receive), decisions, loop);
        gossip = new PeerGossip(self, primaries, peers, group, events, loop);
        bootstrap = new RaftBootstrap(self, primaries, peers, group, loop, threads);
    }

    static Sentinel open(SystemServer server, Setting<List<List<String>>> directives) throws StartupException {
        Path file = server.settings().file();
        if (file == null) {
            throw new StartupException(
                    "A sentinel needs a config file, to keep its state in: mortise-sentinel config-file");
        }
        try {
            Sentinel sentinel = new Sentinel(server, directives, file);
            sentinel.guard = sentinel.events.reserveChannels(server);
            return sentinel;
        } catch (IOException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }

    private static int port(SystemServer server) throws StartupException {
        Setting<?> setting =
                requireNonNull(server.settings().find(server.tls().forReplication() ? "tls-port" : "port"));
        try {
            return (int) InvalidConfigException.number(
                    setting.text(), 1, SentinelOptions.LAST_PORT - SentinelOptions.BUS_OFFSET);
        } catch (InvalidConfigException e) {
            throw new StartupException(
                    server.settings().originOf(setting) + ": a sentinel also listens 10000 above its '" + setting.name()
                            + "', and " + e.getMessage(),
                    e);
        }
    }

    private String secret() {
        Setting<?> asked = server.settings().find("requirepass");
        return !options.password.isEmpty() || asked == null ? options.password : asked.text();
    }

    synchronized void start() {
        self.started = true;
        LOG.info("Sentinel ID is {}", self.id);
        if (!options.user.isEmpty()) {
            LOG.warn(
                    "'sentinel sentinel-user' has no effect in Mortise: sentinels know each other by the password alone");
        }
        primaries.values().forEach(this::announceMonitoring);
        threads.execute(() -> events.publish(server));
        threads.execute(this::runLoop);
    }

    private void runLoop() {
        try {
            while (true) {
                loop.awaitWakeUp(TURN_MILLIS);
                turn();
                if (Clock.since(failedToSave) > SAVE_RETRY_MILLIS && loop.takeUnsaved()) {
                    threads.execute(this::saveOrWarn);
                }
            }
        } catch (InterruptedException | RejectedExecutionException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void turn() {
        if (!self.started) {
            return;
        }
        loop.beginTurn();
        try {
            primaries.values().forEach(monitored -> monitorOf(monitored).advance());
            retired.removeIf(this::advanceRetirement);
            gossip.advance();
            bootstrap.advance();
            scripts.advance(events::notice);
        } catch (RuntimeException e) {
            LOG.error("A turn of the sentinel failed", e);
        }
    }

    /** Brings the config file up to date. The caller must not hold the monitor. */
    void save() throws IOException {
        server.settings().rewrite();
    }

    private void saveOrWarn() {
        try {
            save();
        } catch (IOException e) {
            LOG.warn("Cannot save the sentinel's state: {}", e.toString());
            failedToSave = Clock.now();
            loop.changed();
        }
    }

    PrimaryMonitor monitorOf(MonitoredPrimary monitored) {
        return monitors.computeIfAbsent(
                monitored, key -> new PrimaryMonitor(monitored, self, decisions, peers, group, events));
    }

    /** For {@code SENTINEL REMOVE}. */
    void remove(MonitoredPrimary monitored) {
        gossip.reset(monitored);
        primaries.remove(monitored.name);
        retired.add(new Retired(monitored, monitorOf(monitored).inSync, Clock.now()));
        monitors.remove(monitored);
        monitored.servers().forEach(watched -> watched.probe.close());
    }

    /** Returns whether it is over. */
    private boolean advanceRetirement(Retired entry) {
        String name = entry.monitored.name;
        if (Clock.since(entry.since) > RETIREMENT_MILLIS || primaries.get(name) != null) {
            entry.monitored.close();
            return true;
        }
        entry.inSync.retire(decisions.about(name));
        return false;
    }

    /** For {@code SENTINEL RESET}. */
    void reset(MonitoredPrimary monitored) {
        monitorOf(monitored).reset();
        gossip.reset(monitored);
    }

    private MonitoredServer newServer(MonitoredPrimary monitored, Address address) {
        ServerProbe.HelloChannel hellos = new ServerProbe.HelloChannel() {
            @Override
            public Hello outgoing(String localHost) {
                return new Hello(
                        self.id,
                        self.announced(localHost),
                        monitored.name,
                        Objects.toString(group.member().group(), ""));
            }

            @Override
            public void received(String message) {
                receiveHello(monitored, message);
            }
        };
        ServerProbe probe = new ServerProbe(
                monitored.name, address, () -> monitored.policy, hellos, connector, options, loop, threads);
        return new MonitoredServer(monitored, address, probe, connector, events, loop, threads);
    }

    void announceMonitoring(MonitoredPrimary monitored) {
        events.warn("+monitor", monitored.primary + " quorum " + monitored.policy.quorum(), monitored.policy);
    }

    /** Handles a message from the hello channel of one of the monitored servers. */
    private synchronized void receiveHello(MonitoredPrimary monitored, String message) {
        Hello hello = Hello.parse(message);
        if (hello == null) {
            if (Hello.isFromRedis(message) && Clock.since(warnedOfRedis) > WARNING_PERIOD_MILLIS) {
                warnedOfRedis = Clock.now();
                LOG.warn(
                        "Redis's sentinels watch {} too. They do not count, and may fail over by themselves",
                        monitored.name);
            }
        } else if (hello.id().equals(self.id)) {
            monitored.receivedOwnHello = true;
        } else if (hello.name().equals(monitored.name)) {
            peers.addHello(hello);
        }
    }

    private synchronized byte[] receive(Peer sender, byte[] message) {
        if (self.started) {
            gossip.receive(sender, StatusMessage.read(message));
            loop.wake();
        }
        return new byte[0];
    }

    @Override
    public void close() {
        synchronized (this) {
            self.started = false;
            primaries.values().forEach(MonitoredPrimary::close);
            retired.forEach(entry -> entry.monitored.close());
        }
        guard.close();
        group.close();
        if (loop.takeUnsaved()) {
            saveOrWarn();
        }
        threads.shutdownNow();
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "mortise-sentinel");
        thread.setDaemon(true);
        return thread;
    }

    /** A primary that {@code SENTINEL REMOVE} has removed. */
    private record Retired(MonitoredPrimary monitored, InSyncSetReconciler inSync, long since) {}
}
