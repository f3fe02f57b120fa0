package io.mortise.host;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import io.mortise.spi.Kernel;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.management.ListenerNotFoundException;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;

/**
 * Keeps the Java heap close to the size of the data, by applying a {@link HeapSizePolicy} to G1's flags. It runs only in
 * a standalone server whose launcher has chosen the collector and its sizes.
 */
final class HeapResizer {

    /** The launcher sets this system property together with the flags that this class relies on. */
    static final String ENABLED_PROPERTY = "mortise.resizeHeap";

    private static final String MIN_FREE = "MinHeapFreeRatio";
    private static final String MAX_FREE = "MaxHeapFreeRatio";

    /** G1 starts a concurrent cycle within a second of this flag becoming positive. No other call does only that. */
    private static final String CYCLE_INTERVAL = "G1PeriodicGCInterval";

    private static final String CYCLE_CAUSE = "G1 Periodic Collection";

    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    private final MemoryPoolMXBean oldGeneration = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("G1 Old Gen"))
            .findAny()
            .orElseThrow();
    private final GarbageCollectorMXBean youngCollector =
            ManagementFactory.getPlatformMXBeans(GarbageCollectorMXBean.class).stream()
                    .filter(collector -> collector.getName().equals("G1 Young Generation"))
                    .findAny()
                    .orElseThrow();
    private final HeapSizePolicy policy =
            new HeapSizePolicy(Long.parseLong(flags.getVMOption("NewSize").getValue()));

    private final Kernel kernel;
    private long lastNanos = System.nanoTime();
    private long lastPausedNanos;

    private HeapResizer(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Starts the thread. A user who has set one of the flags keeps it, and sizes the heap alone. */
    static void start(Kernel kernel) {
        Thread thread = new Thread(
                () -> {
                    LockSupport.parkNanos(
                            PERIOD_NANOS); // Loading the management classes would slow the first requests.
                    new HeapResizer(kernel).run();
                },
                "mortise-heap-resizer");
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        if (Stream.of(MIN_FREE, MAX_FREE, CYCLE_INTERVAL)
                .anyMatch(flag -> flags.getVMOption(flag).getOrigin() != VMOption.Origin.DEFAULT)) {
            return;
        }
        for (long data = 0; ; ) {
            data = kernel.dataBytesOnHeap().orElse(data);
            HeapSizePolicy.Decision decision = policy.decide(
                    oldGeneration.getUsage().getUsed(), Runtime.getRuntime().totalMemory(), data, collectorShare());
            setFreePercent(decision.freePercent());
            if (decision.requestsCycle()) {
                requestCycle();
            } else {
                LockSupport.parkNanos(PERIOD_NANOS);
            }
        }
    }

    /** G1 reads the flag once a second, and then starts one cycle after another for as long as the flag stays set. */
    private void requestCycle() {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        NotificationListener listener = (notification, unused) -> {
            if (GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData())
                    .getGcCause()
                    .equals(CYCLE_CAUSE)) {
                started.complete(true);
            }
        };
        NotificationEmitter pauses = (NotificationEmitter) youngCollector;
        pauses.addNotificationListener(listener, null, null);
        flags.setVMOption(CYCLE_INTERVAL, "1");
        started.completeOnTimeout(false, 2 * PERIOD_NANOS, TimeUnit.NANOSECONDS).join();
        flags.setVMOption(CYCLE_INTERVAL, "0");
        LockSupport.parkNanos(PERIOD_NANOS * 3 / 4); // The cycle has time to end, and the next request is in time.
        try {
            pauses.removeNotificationListener(listener);
        } catch (ListenerNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    private double collectorShare() {
        long nanos = System.nanoTime();
        long paused = TimeUnit.MILLISECONDS.toNanos(youngCollector.getCollectionTime());
        double share = (double) (paused - lastPausedNanos) / Math.max(PERIOD_NANOS, nanos - lastNanos);
        lastNanos = nanos;
        lastPausedNanos = paused;
        return share;
    }

    /** The JVM refuses a minimum above the maximum, even for a moment. */
    private void setFreePercent(int percent) {
        flags.setVMOption(MAX_FREE, "100");
        flags.setVMOption(MIN_FREE, Integer.toString(percent));
        flags.setVMOption(MAX_FREE, Integer.toString(percent));
    }
}
