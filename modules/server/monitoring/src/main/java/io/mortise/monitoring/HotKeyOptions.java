package io.mortise.monitoring;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.Key;
import io.mortise.spi.SystemServer;
import io.mortise.spi.routing.Routing;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * The arguments of {@code HOTKEYS START}.
 *
 * @param seconds how long to track, or 0 until {@code HOTKEYS STOP}
 * @param sampleRatio one command in this many is attributed to its keys
 * @param slots the slots whose keys are tracked
 */
record HotKeyOptions(boolean byTime, boolean byBytes, int count, long seconds, int sampleRatio, BitSet slots) {

    private static final int DEFAULT_COUNT = 10;
    private static final int MAX_COUNT = 64;
    private static final int MAX_SECONDS = 1_000_000;

    static HotKeyOptions parse(Call call) {
        Options options = call.options(2);
        Set<String> metrics = metrics(call, options);
        long count = DEFAULT_COUNT;
        long seconds = 0;
        long ratio = 1;
        BitSet slots = new BitSet();
        slots.set(0, Key.SLOTS);
        while (options.hasNext()) {
            if (options.accept("COUNT", 1)) {
                count = call.integerIn(options.next(), 1, MAX_COUNT, "ERR COUNT must be between 1 and " + MAX_COUNT);
            } else if (options.accept("DURATION", 1)) {
                seconds = call.integerIn(
                        options.next(), 1, MAX_SECONDS, "ERR DURATION must be between 1 and " + MAX_SECONDS);
            } else if (options.accept("SAMPLE", 1)) {
                ratio = call.integerIn(options.next(), 1, Integer.MAX_VALUE, "ERR SAMPLE ratio must be positive");
            } else if (options.accept("SLOTS", 1)) {
                slots = slots(call, options);
            } else {
                throw CommandException.syntax();
            }
        }
        return new HotKeyOptions(
                metrics.contains("CPU"), metrics.contains("NET"), (int) count, seconds, (int) ratio, slots);
    }

    boolean selectsSlots() {
        return slots.cardinality() < Key.SLOTS;
    }

    private static Set<String> metrics(Call call, Options options) {
        if (!options.accept("METRICS", 1)) {
            throw new CommandException("ERR METRICS parameter is required");
        }
        long count = call.integerIn(options.next(), 1, 2, "ERR METRICS count must be > 0 and <= 2");
        if (options.remaining() < count) {
            throw new CommandException("ERR METRICS count does not match number of metric types provided");
        }
        Set<String> metrics = new HashSet<>();
        for (int index = 0; index < count; index++) {
            String metric = call.bytes(options.next()).toString().toUpperCase(Locale.ROOT);
            if (Set.of("CPU", "NET").contains(metric) && !metrics.add(metric)) {
                throw new CommandException("ERR METRICS " + metric + " defined more than once!");
            }
        }
        if (metrics.isEmpty()) {
            throw new CommandException("ERR METRICS no valid metrics passed. Supported: CPU|NET");
        }
        return metrics;
    }

    private static BitSet slots(Call call, Options options) {
        Routing routing = SystemServer.of(call).routing();
        if (routing == null) {
            throw new CommandException("ERR SLOTS parameter cannot be used in non-cluster mode");
        }
        long count = call.integerIn(options.next(), 1, Key.SLOTS, "ERR SLOTS count must be between 1 and " + Key.SLOTS);
        if (options.remaining() < count) {
            throw new CommandException("ERR not enough slot numbers provided");
        }
        BitSet slots = new BitSet();
        for (int index = 0; index < count; index++) {
            int slot = (int) call.integerIn(options.next(), 0, Key.SLOTS - 1, "ERR Invalid or out of range slot");
            if (!routing.router().hasChannels(slot)) { // True for every slot of this node's shard, also on a replica.
                throw new CommandException("ERR slot " + slot + " not handled by this node");
            }
            if (slots.get(slot)) {
                throw new CommandException("ERR duplicate slot number");
            }
            slots.set(slot);
        }
        return slots;
    }
}
