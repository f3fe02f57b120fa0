package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.core.journal.KernelJournal;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.PartitionLocks;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/** All the data, and what every thread shares to reach it. */
public final class Databases implements AutoCloseable {

    final Owners owners = new Owners();
    final KernelJournal journal = new KernelJournal(owners);
    final Gate gate = new Gate();
    final List<KeyListener> listeners = new CopyOnWriteArrayList<>();
    final FailureLog listenerFailures = new FailureLog(Step.class);
    final InstantSource clock;
    final Usage usage;
    final Engines engines;
    final Path folder;
    final StoreListeners steward = new StoreListeners();
    private final RandomGenerator folderNames = new SecureRandom();
    private final Keys keys;
    private final Database[] databases;
    private final Statistics statistics = new Statistics();
    private final Budget budget = new Budget(this);
    private final AtomicInteger expirySuspensions = new AtomicInteger();
    private final AtomicInteger storesOnDisk = new AtomicInteger();
    private volatile long coarseNow;
    private final Libraries libraries = new Libraries();
    private volatile boolean torn;

    public Databases(int count, Engines engines, Path folder, InstantSource clock, Keys keys) {
        this.engines = engines;
        this.folder = folder;
        this.clock = clock;
        this.usage = new Usage();
        this.keys = keys;
        tick();
        StorageEngine engine = engines.plainest();
        this.databases = new Database[count];
        Arrays.setAll(databases, index -> new Database(index, open(engine)));
    }

    /** Empty databases behind a gate of their own, whose stores the original can {@linkplain #adopt adopt}. */
    public Databases(Databases original) {
        this.engines = original.engines;
        this.folder = original.folder;
        this.clock = original.clock;
        this.keys = original.keys;
        this.usage = original.usage;
        this.databases = new Database[original.count()];
        try {
            Arrays.setAll(
                    databases,
                    index -> new Database(
                            index, original.open(original.get(index).contents().engine)));
        } catch (RuntimeException e) {
            Arrays.stream(databases)
                    .filter(Objects::nonNull)
                    .forEach(opened -> opened.contents().close());
            throw e;
        }
    }

    /** Gives each database the other's store of that number, within a write that holds the gate. */
    public void adopt(Databases staged, Call call) {
        for (Database database : staged.all()) {
            ((OpenKeyspace) call.keyspace(database.index)).whole().replaceWith(database.contents());
        }
        budget.charge(0);
        steward.swapped();
    }

    /** Opens an empty store, in a folder whose name no other store has had. */
    Contents open(StorageEngine engine) {
        return open(engine, folder.resolve(engine.name() + "-" + HexFormat.of().toHexDigits(folderNames.nextLong())));
    }

    Contents open(StorageEngine engine, Path storeFolder) {
        Store store = engines.open(engine, new StoreContext(PartitionLocks.COUNT, keys, storeFolder));
        int onDisk = engine.waitsForDisk() ? 1 : 0;
        storesOnDisk.addAndGet(onDisk);
        return new Contents(engine, store, storeFolder, () -> {
            storesOnDisk.addAndGet(-onDisk);
            engines.closed(engine);
        });
    }

    /** Whether any store may wait for the disk. */
    public boolean waitForDisk() {
        return storesOnDisk.get() > 0;
    }

    public int count() {
        return databases.length;
    }

    public Database get(int index) {
        return databases[index];
    }

    public List<Database> all() {
        return List.of(databases);
    }

    public Keys keys() {
        return keys;
    }

    public Owners owners() {
        return owners;
    }

    public Gate gate() {
        return gate;
    }

    public KernelJournal journal() {
        return journal;
    }

    public Statistics statistics() {
        return statistics;
    }

    public Budget budget() {
        return budget;
    }

    public Usage usage() {
        return usage;
    }

    public Libraries libraries() {
        return libraries;
    }

    /** Whether a step was given up half done. Nothing of the data may leave the server after that. */
    public boolean isTorn() {
        return torn;
    }

    public void markTorn() {
        torn = true;
    }

    public InstantSource clock() {
        return clock;
    }

    /** The time at the last {@link #tick()}, for where reading the clock would cost more than precision is worth. */
    public long coarseNow() {
        return coarseNow;
    }

    public void tick() {
        coarseNow = clock.millis();
        usage.tick(coarseNow);
    }

    public Subscription listen(KeyListener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /** Keeps reads and the background sweep from deleting expired keys until the subscription is closed, once. */
    public Subscription suspendExpiry() {
        expirySuspensions.incrementAndGet();
        return expirySuspensions::decrementAndGet;
    }

    boolean isExpirySuspended() {
        return expirySuspensions.get() > 0;
    }

    /** The time by which the background sweep judges expiry. */
    long sweepClock(long now) {
        return isExpirySuspended() ? 0 : now;
    }

    /** Lets the steward keep what it will, discards the rest, and returns false if data was lost against its will. */
    public boolean keepAndClose() {
        try {
            return steward.closing(torn);
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        all().forEach(database -> database.contents().close());
    }
}
