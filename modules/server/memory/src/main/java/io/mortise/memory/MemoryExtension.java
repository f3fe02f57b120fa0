package io.mortise.memory;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import io.mortise.spi.memory.Memory;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes the memory settings and commands, and gives the kernel the eviction policy that they describe. */
@Component(service = Extension.class)
public final class MemoryExtension implements SystemExtension {

    /** Roughly the heap memory that the server needs for itself. */
    private static final long SERVER_HEAP_BYTES = 24 << 20;

    private final Setting<Long> limit = Setting.of("maxmemory", Format.memory(0, Long.MAX_VALUE), "0")
            .summary("The most bytes of data; 0 leaves only the limits of the Java heap and the disk.")
            .onChange(changed -> apply());

    private final Setting<MaxmemoryClients> maxmemoryClients = Setting.of(
                    "maxmemory-clients", MaxmemoryClients.FORMAT, "0")
            .summary(
                    "The most that clients' requests and replies may take together, in bytes or as a percentage of maxmemory; 0 leaves only the limit of the Java heap.")
            .onChange(changed -> apply());
    private final Setting<MaxmemoryPolicy> policy = Setting.of(
                    "maxmemory-policy", Format.choice(MaxmemoryPolicy.class), "noeviction")
            .summary("Which keys are evicted at maxmemory.")
            .onChange(changed -> apply());

    private final Setting<Long> samples = Setting.of("maxmemory-samples", Format.integer(1, 64), "5")
            .summary("How hard eviction looks for the best key: twice this many are compared for each that goes.")
            .onChange(changed -> apply());

    private final Setting<Long> logFactor = Setting.of("lfu-log-factor", Format.integer(0, Integer.MAX_VALUE), "10")
            .summary("How slowly the count of a key's uses rises under an LFU policy.")
            .onChange(changed -> apply());

    private final Setting<Long> decayTime = Setting.of("lfu-decay-time", Format.integer(0, Integer.MAX_VALUE), "1")
            .summary("The idle minutes for which that count falls by one; 0 is never.")
            .onChange(changed -> apply());

    private @Nullable SystemServer server;
    private Subscription sessionSubscription = () -> {};

    @Override
    public List<Setting<?>> settings() {
        return List.of(limit, maxmemoryClients, policy, samples, logFactor, decayTime);
    }

    @Override
    public List<Command> commands() {
        return Stream.concat(MemoryCommands.commands().stream(), ClientFlagCommands.commands().stream())
                .toList();
    }

    @Override
    public void start(SystemServer started) {
        server = started;
        sessionSubscription = started.sessions().listen(ClientFlagCommands::forget);
        apply();
    }

    @Override
    public void report(Report report) {
        if (report.wants("memory")) {
            Memory memory = requireNonNull(server).memory();
            long used = memory.bytesUsed();
            long peak = memory.peakBytesUsed();
            report.add("memory", "used_memory_peak", peak);
            report.add("memory", "used_memory_peak_perc", percent(used, peak));
            report.add("memory", "used_memory_overhead", memory.overhead());
            report.add("memory", "used_memory_dataset", used - memory.overhead());
            report.add("memory", "used_memory_dataset_perc", percent(used - memory.overhead(), used));
            report.add("memory", "mem_not_counted_for_evict", 0); // All of used_memory counts.
            report.add("memory", "maxmemory", limit.get());
            report.add("memory", "maxmemory_policy", policy.text());
            report.add("memory", "mem_clients_normal", memory.clientBytes());
            report.add("memory", "jvm_heap_limit", memory.heapLimit());
        }
    }

    private static String percent(long part, long whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 100 : 100.0 * part / whole);
    }

    @Override
    public void stop() {
        sessionSubscription.close();
        if (server != null) {
            server.memory().setEvictionPolicy(null);
            server.memory().setUseCounter(null);
            server.memory().limitClients(0);
        }
    }

    /** Eviction from the heap starts an eighth below the kernel's own limit, as a margin for uncounted memory. */
    private void apply() {
        if (server != null) {
            Memory memory = server.memory();
            long heapLimit = Math.max(memory.heapLimit() - SERVER_HEAP_BYTES, memory.heapLimit() / 4) / 8 * 7;
            memory.limitClients(maxmemoryClients.get().bytes(limit.get()));
            memory.setUseCounter(policy.get().isLfu() ? new LfuCounter(logFactor.get(), decayTime.get()) : null);
            memory.trackOnlyWrites(policy.get().isLrm());
            memory.setEvictionPolicy(
                    limit.get() == 0
                            ? null
                            : new SampledEviction(
                                    limit.get(),
                                    heapLimit,
                                    policy.get(),
                                    samples.get().intValue()));
        }
    }
}
