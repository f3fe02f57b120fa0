package io.mortise.sentinel;

import java.util.HashMap;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.api.Subscription;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Network;
import io.mortise.coordination.Peer;
import io.mortise.spi.SystemServer;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sentinel: its state, and the loop that moves it on. The monitor of this object guards all that it holds, unless a
 * field is volatile, and is never held while waiting for the network or the disk. {@link Probe}s and the bus gather
 * facts on their own threads and wake the loop, which draws every conclusion.
 */
final class Sentinel implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(Sentinel.class);

    private static final long TURN_MILLIS = 100;


    private static final long WARNING_PERIOD_MILLIS = 60_000;
    private static final long SAVE_RETRY_MILLIS = 5_000;

    private final SystemServer server;
    final Options options = new Options();
    final LoopSignals loop = new LoopSignals();
    final Decisions decisions = new Decisions(loop::wake);
    final Scripts scripts = new Scripts();
    final Events events = new Events(scripts);
    private final ExecutorService threads = Executors.newCachedThreadPool(Sentinel::daemon);
    final LocalSentinel self;
    final Watches watches;
    final Colleagues colleagues;
    final SentinelGroup group;

    private final Connector connector;
    private final PeerGossip gossip;
    private final Assembly assembly;
    private final Map<Watch, PrimaryMonitor> monitors = new HashMap<>();


    private Subscription guard = () -> {};
    private long warnedOfRedis = Clock.NEVER;
    private volatile long failedToSave = Clock.NEVER;

    private Sentinel(SystemServer server, Setting<List<List<String>>> setting, Path file)
            throws StartupException, IOException {
        this.server = server;
        int port = port(server);
        self = new LocalSentinel(port, options, events, loop);
        connector = new Connector(server, self);
        watches = new Watches(self, decisions, events, scripts, loop, this::newInstance);
        colleagues = new Colleagues(self);
        Directives directives = new Directives(self, options, watches, colleagues);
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
        Member.Options bus = new Member.Options(self.id, folder, port + Options.BUS_OFFSET, self.announcedBus(), network);
        group = new SentinelGroup(Member.open(bus, decisions, this::receive), decisions, loop);
        gossip = new PeerGossip(self, watches, colleagues, group, events, loop);
        assembly = new Assembly(self, watches, colleagues, group, loop, threads);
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
            return (int) Refusal.number(setting.text(), 1, Options.LAST_PORT - Options.BUS_OFFSET);
        } catch (Refusal e) {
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
        watches.values().forEach(this::announceMonitoring);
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
            watches.values().forEach(watch -> monitorOf(watch).advance());
            gossip.advance();
            assembly.advance();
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

    PrimaryMonitor monitorOf(Watch watch) {
        return monitors.computeIfAbsent(watch, key -> new PrimaryMonitor(watch, self, decisions, colleagues, group, events));
    }

    /** For {@code SENTINEL REMOVE}. */
    void remove(Watch watch) {
        gossip.reset(watch);
        watches.remove(watch.name);
        monitors.remove(watch);
        watch.close();
    }

    /** For {@code SENTINEL RESET}. */
    void reset(Watch watch) {
        monitorOf(watch).reset();
        gossip.reset(watch);
    }

    private Instance newInstance(Watch watch, Address address) {
        Probe.HelloChannel hellos = new Probe.HelloChannel() {
            @Override
            public Hello outgoing(String localHost) {
                return new Hello(self.id, self.announced(localHost), watch.name, Objects.toString(group.member().group(), ""));
            }

            @Override
            public void received(String message) {
                heard(watch, message);
            }
        };
        Probe probe = new Probe(watch.name, address, () -> watch.policy, hellos, connector, options, loop, threads);
        return new Instance(watch, address, probe, connector, events, loop, threads);
    }

    void announceMonitoring(Watch watch) {
        events.warn("+monitor", watch.primary + " quorum " + watch.policy.quorum(), watch.policy);
    }

    /** Takes a message from the hello channel of one of the watch's servers. */
    private synchronized void heard(Watch watch, String message) {
        Hello hello = Hello.parse(message);
        if (hello == null) {
            if (Hello.isFromRedis(message) && Clock.since(warnedOfRedis) > WARNING_PERIOD_MILLIS) {
                warnedOfRedis = Clock.now();
                LOG.warn(
                        "Redis's sentinels watch {} too. They do not count, and may fail over by themselves",
                        watch.name);
            }
        } else if (hello.id().equals(self.id)) {
            watch.hearsItself = true;
        } else if (hello.name().equals(watch.name)) {
            colleagues.follow(hello);
        }
    }

    private synchronized byte[] receive(Peer sender, byte[] message) {
        if (self.started) {
            gossip.receive(sender, Opinion.read(message));
            loop.wake();
        }
        return new byte[0];
    }

    @Override
    public void close() {
        synchronized (this) {
            self.started = false;
            watches.values().forEach(Watch::close);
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
}
