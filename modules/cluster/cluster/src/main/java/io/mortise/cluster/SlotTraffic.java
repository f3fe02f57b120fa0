package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.spi.SystemCall;
import io.mortise.spi.command.CommandObserver;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds up the time and the bytes of the commands on each slot. A script's commands count as part of the script. */
final class SlotTraffic implements CommandObserver {

    final AtomicLongArray nanos = new AtomicLongArray(Key.SLOTS);
    final AtomicLongArray bytesIn = new AtomicLongArray(Key.SLOTS);
    final AtomicLongArray bytesOut = new AtomicLongArray(Key.SLOTS);

    static long[] copyOf(AtomicLongArray counters) {
        return IntStream.range(0, Key.SLOTS).mapToLong(counters::get).toArray();
    }

    void reset() {
        for (AtomicLongArray counters : List.of(nanos, bytesIn, bytesOut)) {
            IntStream.range(0, Key.SLOTS).forEach(slot -> counters.set(slot, 0));
        }
    }

    @Override
    public long starting(SystemCall call, boolean again) {
        return System.nanoTime();
    }

    @Override
    public void finished(SystemCall call, long started, @Nullable Bytes error) {
        List<Key> keys = call.declaredKeys();
        if (!keys.isEmpty() && !call.isCaptured()) {
            int slot = keys.get(0).slot();
            nanos.addAndGet(slot, System.nanoTime() - started);
            bytesIn.addAndGet(slot, call.requestLength());
            bytesOut.addAndGet(slot, call.replyLength());
        }
    }
}
