package io.mortise.sentinel;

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

    /** A longer gap between two turns means that this process was held up. */
    private static final long STALL_MILLIS = 1_000;

    private static final long WARNING_PERIOD_MILLIS = 60_000;
    private static final long SAVE_RETRY_MILLIS = 5_000;

    final SystemServer server;
    final Options options = new Options();
    final Map<String, Watch> watches = new LinkedHashMap<>();
    final Colleagues colleagues = new Colleagues(this);
    final Decisions decisions = new Decisions(this::wake);
    final Scripts scripts = new Scripts();
    final Events events = new Events(scripts);
    final ExecutorService threads = Executors.newCachedThreadPool(Sentinel::daemon);
    final Assembly assembly;

    volatile String id = newId();
    long currentEpoch;
    long awakeSince = Clock.now();

    private final int port;
    private final Semaphore wakeUps = new Semaphore(0);
    private final AtomicBoolean unsaved = new AtomicBoolean();
    private Subscription guard = () -> {};
    private boolean started;
    private long lastTurn = Clock.now();
    private long warnedOfRedis = Clock.NEVER;
    private volatile long failedToSave = Clock.NEVER;

    private Sentinel(SystemServer server, Setting<List<List<String>>> setting, Path file)
            throws StartupException, IOException {
        this.server = server;
        port = port(server);
        Directives directives = new Directives(this);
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
        Path folder = file.resolveSibling(file.getFileName() + ".state").resolve(id);
        Network network = Network.of(server, () -> server.tls().forReplication(), this::secret);
        Member.Options bus = new Member.Options(id, folder, port + Options.BUS_OFFSET, announcedBus(), network);
        assembly = new Assembly(this, Member.open(bus, decisions, this::receive));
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

    /** Where clients reach this sentinel, which is at that host unless it announces another. */
    private Address announced(String host) {
        return new Address(
                options.announceIp.isEmpty() ? host : options.announceIp,
                options.announcePort == 0 ? port : options.announcePort);
    }

    Hello hello(String localHost, Watch watch) {
        return new Hello(
                id,
                announced(localHost),
                watch.name,
                Objects.toString(assembly.member().group(), ""));
    }

    Address announcedBus() {
        return Colleague.busOf(announced(""));
    }

    synchronized void start() {
        started = true;
        LOG.info("Sentinel ID is {}", id);
        if (!options.user.isEmpty()) {
            LOG.warn(
                    "'sentinel sentinel-user' has no effect in Mortise: sentinels know each other by the password alone");
        }
        watches.values().forEach(this::announceMonitoring);
        threads.execute(() -> events.publish(server));
        threads.execute(this::loop);
    }

    private void loop() {
        try {
            while (true) {
                if (wakeUps.tryAcquire(TURN_MILLIS, MILLISECONDS)) {
                    wakeUps.drainPermits();
                }
                turn();
                if (Clock.since(failedToSave) > SAVE_RETRY_MILLIS && unsaved.getAndSet(false)) {
                    threads.execute(this::saveOrWarn);
                }
            }
        } catch (InterruptedException | RejectedExecutionException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void turn() {
        if (!started) {
            return;
        }
        if (Clock.since(lastTurn) > STALL_MILLIS) {
            awakeSince = Clock.now();
        }
        lastTurn = Clock.now();
        try {
            watches.values().forEach(Watch::advance);
            colleagues.advance();
            assembly.advance();
            scripts.advance(events::notice);
        } catch (RuntimeException e) {
            LOG.error("A turn of the sentinel failed", e);
        }
    }

    /** Has the loop take a turn now. It is safe on any thread. */
    void wake() {
        wakeUps.release();
    }

    /** Has the config file brought up to date soon. */
    void changed() {
        unsaved.set(true);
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
            changed();
        }
    }

    Watch monitor(String name, Address address, Policy policy) {
        if (watches.containsKey(name)) {
            throw new Refusal("Duplicate master name.");
        }
        Watch watch = new Watch(this, name, address, policy);
        watches.put(name, watch);
        return watch;
    }

    void announceMonitoring(Watch watch) {
        events.warn("+monitor", watch.primary + " quorum " + watch.policy.quorum(), watch);
    }

    void noteEpoch(long epoch) {
        if (epoch > currentEpoch) {
            currentEpoch = epoch;
            changed();
            if (started) {
                events.notice("+new-epoch", epoch);
            }
        }
    }

    /** Takes a message from the hello channel of one of the watch's servers. */
    synchronized void heard(Watch watch, String message) {
        Hello hello = Hello.parse(message);
        if (hello == null) {
            if (Hello.isFromRedis(message) && Clock.since(warnedOfRedis) > WARNING_PERIOD_MILLIS) {
                warnedOfRedis = Clock.now();
                LOG.warn(
                        "Redis's sentinels watch {} too. They do not count, and may fail over by themselves",
                        watch.name);
            }
        } else if (hello.id().equals(id)) {
            watch.hearsItself = true;
        } else if (hello.name().equals(watch.name)) {
            colleagues.follow(hello);
        }
    }

    private synchronized byte[] receive(Peer sender, byte[] message) {
        if (started) {
            colleagues.receive(sender, Opinion.read(message));
            wake();
        }
        return new byte[0];
    }

    @Override
    public void close() {
        synchronized (this) {
            started = false;
            watches.values().forEach(Watch::close);
        }
        guard.close();
        assembly.close();
        if (unsaved.get()) {
            saveOrWarn();
        }
        threads.shutdownNow();
    }

    private static String newId() {
        byte[] id = new byte[20];
        new SecureRandom().nextBytes(id);
        return HexFormat.of().formatHex(id);
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "mortise-sentinel");
        thread.setDaemon(true);
        return thread;
    }
}
