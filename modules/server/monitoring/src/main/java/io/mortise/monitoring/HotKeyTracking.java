package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.Key;
import io.mortise.spi.SystemCall;
import io.mortise.spi.command.CommandObserver;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code HOTKEYS START} collects. A command's time and bytes are divided equally among its keys. The commands of
 * a transaction count one by one, and those of a script as part of the script.
 */
final class HotKeyTracking implements CommandObserver {

    private final HotKeyOptions options;
    private final long startedAt;
    private final CpuTime cpuAtStart = CpuTime.now();
    private final HeavyHitters byNanos = new HeavyHitters();
    private final HeavyHitters byBytes = new HeavyHitters();
    private final Totals all = new Totals();
    private final Totals inSlots = new Totals();
    private final Totals sampled = new Totals();
    private @Nullable End end;

    HotKeyTracking(HotKeyOptions options, long startedAt) {
        this.options = options;
        this.startedAt = startedAt;
    }

    @Override
    public long starting(SystemCall call, boolean again) {
        return System.nanoTime();
    }

    @Override
    public void finished(SystemCall call, long started, @Nullable Bytes error) {
        long nanos = System.nanoTime() - started;
        List<Key> keys = call.declaredKeys();
        if (keys.isEmpty() || call.isCaptured()) {
            return;
        }
        long bytes = call.requestLength() + call.replyLength();
        all.add(nanos, bytes);
        if (options.slots().get(keys.get(0).slot())) {
            inSlots.add(nanos, bytes);
            if (call.random().nextInt(options.sampleRatio()) == 0) {
                sampled.add(nanos, bytes);
                keys.forEach(key -> attribute(key.name(), nanos / keys.size(), bytes / keys.size()));
            }
        }
    }

    private void attribute(Bytes name, long nanos, long bytes) {
        if (options.byTime()) {
            byNanos.add(name, nanos);
        }
        if (options.byBytes()) {
            byBytes.add(name, bytes);
        }
    }

    void stop(long now) {
        end = new End(now, CpuTime.now());
    }

    /** Writes one map, with the fields that Redis has for these options. */
    void write(Reply reply, long now) {
        Map<String, Long> figures = figures(end != null ? end : new End(now, CpuTime.now()));
        reply.map(3L + figures.size() + (options.byTime() ? 1 : 0) + (options.byBytes() ? 1 : 0));
        reply.bulk("tracking-active");
        reply.oneOrZero(end == null);
        reply.bulk("sample-ratio");
        reply.integer(options.sampleRatio());
        reply.bulk("selected-slots");
        writeRanges(reply, options.slots());
        figures.forEach((name, figure) -> {
            reply.bulk(name);
            reply.integer(figure);
        });
        if (options.byTime()) {
            writeTop(reply, "by-cpu-time-us", byNanos, HotKeyTracking::micros);
        }
        if (options.byBytes()) {
            writeTop(reply, "by-net-bytes", byBytes, bytes -> bytes);
        }
    }

    private Map<String, Long> figures(End until) {
        Map<String, Totals> totals = new LinkedHashMap<>();
        if (options.selectsSlots()) {
            if (options.sampleRatio() > 1) {
                totals.put("sampled-commands-selected-slots", sampled);
            }
            totals.put("all-commands-selected-slots", inSlots);
        }
        totals.put("all-commands-all-slots", all);
        Map<String, Long> figures = new LinkedHashMap<>();
        totals.forEach((name, total) -> figures.put(name + "-us", micros(total.nanos.sum())));
        totals.forEach((name, total) -> figures.put("net-bytes-" + name, total.bytes.sum()));
        figures.put("collection-start-time-unix-ms", startedAt);
        figures.put("collection-duration-ms", Math.max(0, until.time - startedAt));
        if (options.byTime()) {
            figures.put("total-cpu-time-user-ms", millisBetween(cpuAtStart.userNanos, until.cpu.userNanos));
            figures.put("total-cpu-time-sys-ms", millisBetween(cpuAtStart.systemNanos, until.cpu.systemNanos));
        }
        if (options.byBytes()) {
            figures.put("total-net-bytes", sampled.bytes.sum());
        }
        return figures;
    }

    private void writeTop(Reply reply, String field, HeavyHitters hitters, LongUnaryOperator unit) {
        List<Map.Entry<Bytes, Long>> top = hitters.top(options.count());
        reply.bulk(field);
        reply.array(2L * top.size());
        for (Map.Entry<Bytes, Long> key : top) {
            reply.bulk(key.getKey());
            reply.integer(unit.applyAsLong(key.getValue()));
        }
    }

    private static void writeRanges(Reply reply, BitSet slots) {
        int begun = reply.begin();
        int ranges = 0;
        for (int first = slots.nextSetBit(0); first >= 0; first = slots.nextSetBit(slots.nextClearBit(first))) {
            int last = slots.nextClearBit(first) - 1;
            reply.array(last > first ? 2 : 1);
            IntStream.of(first, last).distinct().forEach(reply::integer);
            ranges++;
        }
        reply.endArray(begun, ranges);
    }

    /** Rounds up, so that a key that was used never shows 0. */
    private static long micros(long nanos) {
        return (nanos + 999) / 1000;
    }

    /** Never negative, although a thread that has ended takes its time out of the sum. */
    private static long millisBetween(long earlierNanos, long laterNanos) {
        return TimeUnit.NANOSECONDS.toMillis(Math.max(0, laterNanos - earlierNanos));
    }

    private record Totals(LongAdder nanos, LongAdder bytes) {
        Totals() {
            this(new LongAdder(), new LongAdder());
        }

        void add(long moreNanos, long moreBytes) {
            nanos.add(moreNanos);
            bytes.add(moreBytes);
        }
    }

    private record End(long time, CpuTime cpu) {}

    /** The CPU time of all live threads. */
    private record CpuTime(long userNanos, long systemNanos) {
        static CpuTime now() {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long[] ids = threads.getAllThreadIds();
            long user = LongStream.of(ids).map(threads::getThreadUserTime).sum();
            return new CpuTime(
                    user, LongStream.of(ids).map(threads::getThreadCpuTime).sum() - user);
        }
    }
}
