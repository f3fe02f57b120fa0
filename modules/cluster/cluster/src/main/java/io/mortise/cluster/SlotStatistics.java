package io.mortise.cluster;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** {@code CLUSTER SLOT-STATS}. Keys are counted when they are asked for, and traffic only while the setting is on. */
final class SlotStatistics {

    /** How many slots are counted while other commands wait. */
    private static final int SLOTS_PER_STEP = 16;

    private static final int DEFAULT_LIMIT = 16;
    private static final String KEY_COUNT = "key-count";

    final Setting<List<String>> enabled = Setting.of(
                    "cluster-slot-stats-enabled",
                    new Format<>(SlotStatistics::parseKinds, kinds -> String.join(" ", kinds), Format.Shape.WORDS),
                    "no")
            .summary(
                    "Whether `CLUSTER SLOT-STATS` also has each slot's time and traffic: `yes`, `no`, or any of `cpu` and `net`. Redis's `mem` has no effect.");

    private final ClusterCommandSupport support;
    private volatile @Nullable SlotTraffic traffic;
    private Subscription observation = () -> {};

    SlotStatistics(ClusterCommandSupport support) {
        this.support = support;
    }

    void start(SystemServer server) {
        enabled.onChange(kinds -> review(server));
        review(server);
    }

    void reset() {
        Optional.ofNullable(traffic).ifPresent(SlotTraffic::reset);
    }

    void stop() {
        observation.close();
        observation = () -> {};
        traffic = null;
    }

    private void review(SystemServer server) {
        if (!collects("cpu") && !collects("net")) {
            stop();
        } else if (traffic == null) {
            SlotTraffic counters = new SlotTraffic();
            traffic = counters;
            observation = server.observe(counters);
        }
    }

    private boolean collects(String kind) {
        return enabled.get().contains(kind) || enabled.get().contains("yes");
    }

    /** Redis's {@code mem} is accepted so that its config files load; there is no such metric. */
    private static List<String> parseKinds(String text) {
        List<String> kinds = Format.words().parse(text.toLowerCase(Locale.ROOT));
        if (kinds.isEmpty() || !List.of("no", "yes", "cpu", "net", "mem").containsAll(kinds)) {
            throw new SettingException("argument(s) must be one of the following: no, yes, cpu, net, mem");
        }
        return kinds;
    }

    List<Command> commands() {
        return List.of(ClusterCommandSupport.readCommand(
                        "SLOT-STATS",
                        "<SLOTSRANGE start-slot:integer end-slot:integer | ORDERBY metric [LIMIT limit:integer] [ASC | DESC]>")
                .summary("Returns the number of keys, and perhaps the time and traffic, of this node's slots.")
                .arity(-4)
                .flags(Flag.LOADING)
                .scope(Scope.SERVER)
                .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS)
                .handler(support.immediate(this::report)));
    }

    private void report(Call call, ClusterNode node) {
        Map<String, IntToLongFunction> metrics = new LinkedHashMap<>();
        long[] keyCounts = new long[Key.SLOTS];
        metrics.put(KEY_COUNT, slot -> keyCounts[slot]);
        addTrafficMetrics(metrics);
        Selection selection = call.is(2, "SLOTSRANGE") && call.count() == 5 ? range(call) : ranking(call, metrics);
        List<Integer> slots = node.view().shard().slots().stream()
                .filter(slot -> slot >= selection.first && slot <= selection.last)
                .boxed()
                .toList();
        List<Integer> counted = selection.needsAllKeyCounts ? slots : selection.pick(slots);
        Consumer<Reply> answer = reply -> write(reply, selection.pick(counted), metrics);
        if (counted.size() <= SLOTS_PER_STEP || !call.canBlock()) {
            counted.forEach(slot -> keyCounts[slot] = call.keyspace().keysInSlot(slot, Long.MAX_VALUE, name -> {}));
            answer.accept(call.reply());
        } else {
            call.replyLater(CompletableFuture.supplyAsync(
                    () -> {
                        countInSteps(node.server, counted, keyCounts);
                        return answer;
                    },
                    node.executor));
        }
    }

    /** Counting walks the keys, so other commands run between the steps. */
    private static void countInSteps(SystemServer server, List<Integer> slots, long[] keyCounts) {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            for (int first = 0; first < slots.size(); first += SLOTS_PER_STEP) {
                List<Integer> step = slots.subList(first, Math.min(slots.size(), first + SLOTS_PER_STEP));
                worker.exclusively(() -> step.forEach(slot -> keyCounts[slot] = countKeys(worker, slot)));
            }
        }
    }

    private static long countKeys(Worker worker, int slot) {
        String reply = worker.run(List.of(Bytes.of("CLUSTER"), Bytes.of("COUNTKEYSINSLOT"), Bytes.of(slot)))
                .toString()
                .strip();
        if (!reply.startsWith(":")) {
            throw new CommandException(reply.substring(1));
        }
        return Long.parseLong(reply.substring(1));
    }

    /** Takes a copy of the counters, so that they do not change while they are sorted. */
    private void addTrafficMetrics(Map<String, IntToLongFunction> metrics) {
        SlotTraffic counters = traffic;
        if (counters != null && collects("cpu")) {
            long[] nanos = SlotTraffic.copyOf(counters.nanos);
            metrics.put("cpu-usec", slot -> TimeUnit.NANOSECONDS.toMicros(nanos[slot]));
        }
        if (counters != null && collects("net")) {
            long[] in = SlotTraffic.copyOf(counters.bytesIn);
            long[] out = SlotTraffic.copyOf(counters.bytesOut);
            metrics.put("network-bytes-in", slot -> in[slot]);
            metrics.put("network-bytes-out", slot -> out[slot]);
        }
    }

    private static Selection range(Call call) {
        int first = SlotArguments.slot(call, 3);
        int last = SlotArguments.slot(call, 4);
        if (first > last) {
            throw new CommandException("ERR Start slot number " + first + " is greater than end slot number " + last);
        }
        return new Selection(first, last, Comparator.naturalOrder(), Key.SLOTS, false);
    }

    private static Selection ranking(Call call, Map<String, IntToLongFunction> metrics) {
        if (!call.is(2, "ORDERBY")) {
            throw CommandException.badSubcommand(call);
        }
        IntToLongFunction metric = metrics.get(call.bytes(3).toString().toLowerCase(Locale.ROOT));
        if (metric == null) {
            throw new CommandException("ERR Unrecognized sort metric for ORDERBY.");
        }
        long limit = DEFAULT_LIMIT;
        boolean ascending = false;
        Set<String> given = new HashSet<>();
        for (Options options = call.options(4); options.hasNext(); ) {
            boolean isLimit = options.accept("LIMIT", 1);
            if (isLimit) {
                limit = call.integerIn(
                        options.next(),
                        1,
                        Key.SLOTS,
                        "ERR Limit has to lie in between 1 and 16384 (maximum number of slots).");
            } else if (options.accept("ASC")) {
                ascending = true;
            } else if (!options.accept("DESC")) {
                throw CommandException.syntax();
            }
            if (!given.add(isLimit ? "limit" : "direction")) {
                throw new CommandException("ERR Multiple filters of the same type are disallowed.");
            }
        }
        Comparator<Integer> order = Comparator.comparingLong(metric::applyAsLong);
        return new Selection(0, Key.SLOTS - 1, ascending ? order : order.reversed(), limit, call.is(3, KEY_COUNT));
    }

    private static void write(Reply reply, List<Integer> slots, Map<String, IntToLongFunction> metrics) {
        reply.array(slots.size());
        for (int slot : slots) {
            reply.array(2);
            reply.integer(slot);
            reply.map(metrics.size());
            metrics.forEach((name, metric) -> {
                reply.bulk(name);
                reply.integer(metric.applyAsLong(slot));
            });
        }
    }

    /** Which slots a request asks for. Slots that the order ranks equally stay in ascending order. */
    private record Selection(int first, int last, Comparator<Integer> order, long limit, boolean needsAllKeyCounts) {
        List<Integer> pick(List<Integer> slots) {
            return slots.stream().sorted(order).limit(limit).toList();
        }
    }
}
