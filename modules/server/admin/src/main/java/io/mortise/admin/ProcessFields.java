package io.mortise.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.Report;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;

/** The fields of {@code INFO} that describe the JVM and its process. Those that need Linux are left out elsewhere. */
final class ProcessFields {

    /** The unit of the times in {@code /proc}, whatever the kernel's own tick. */
    private static final double TICKS_PER_SECOND = 100;

    // Field indexes in /proc/self/stat, counted from the field after the program's name.
    private static final int USER_TICKS = 11;
    private static final int SYSTEM_TICKS = 12;
    private static final int CHILDREN_USER_TICKS = 13;
    private static final int CHILDREN_SYSTEM_TICKS = 14;

    private ProcessFields() {}

    static void addTo(InfoReport report) {
        addForks(report);
        if (report.wants("server")) {
            addPlatform(report);
        }
        if (report.wants("memory")) {
            addMemory(report);
        }
        if (report.wants("cpu")) {
            addProcessorTime(report);
        }
    }

    /** Mortise saves without forking. Dashboards chart these, and show a missing field as a fault. */
    private static void addForks(Report report) {
        report.add("stats", "total_forks", 0);
        report.add("stats", "latest_fork_usec", 0);
        List.of(
                        "current_cow_size",
                        "rdb_last_cow_size",
                        "aof_last_cow_size",
                        "module_fork_in_progress",
                        "module_fork_last_cow_size")
                .forEach(field -> report.add("persistence", field, 0));
    }

    private static void addResidentSize(InfoReport report, long resident) {
        long used = report.number("memory", "used_memory");
        report.add("memory", "used_memory_rss", resident);
        report.add(
                "memory",
                "mem_fragmentation_ratio",
                String.format(Locale.ROOT, "%.2f", used == 0 ? 0 : (double) resident / used));
        report.add("memory", "mem_fragmentation_bytes", resident - used);
    }

    private static void addPlatform(Report report) {
        OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
        String architecture = system.getArch();
        report.add("server", "os", system.getName() + " " + system.getVersion() + " " + architecture);
        report.add("server", "arch_bits", architecture.contains("64") || architecture.equals("s390x") ? 64 : 32);
        report.add("server", "process_id", ProcessHandle.current().pid());
        ProcessHandle.current().info().command().ifPresent(program -> report.add("server", "executable", program));
        report.add("server", "jvm_name", ManagementFactory.getRuntimeMXBean().getVmName());
        report.add("server", "jvm_version", Runtime.version());
    }

    private static void addMemory(InfoReport report) {
        read("/proc/self/status")
                .flatMap(text -> size(text, "VmRSS:"))
                .ifPresent(bytes -> addResidentSize(report, bytes));
        read("/proc/meminfo")
                .flatMap(text -> size(text, "MemTotal:"))
                .ifPresent(bytes -> report.add("memory", "total_system_memory", bytes));
        report.add("memory", "mem_allocator", "jvm");
        Runtime runtime = Runtime.getRuntime();
        report.add("memory", "jvm_heap_used", runtime.totalMemory() - runtime.freeMemory());
        report.add("memory", "jvm_heap_committed", runtime.totalMemory());
        report.add("memory", "jvm_heap_max", runtime.maxMemory());
        List<GarbageCollectorMXBean> collectors = ManagementFactory.getGarbageCollectorMXBeans();
        report.add(
                "memory",
                "jvm_gc_count",
                collectors.stream().collect(Collectors.summingLong(GarbageCollectorMXBean::getCollectionCount)));
        report.add(
                "memory",
                "jvm_gc_milliseconds",
                collectors.stream().collect(Collectors.summingLong(GarbageCollectorMXBean::getCollectionTime)));
    }

    private static void addProcessorTime(Report report) {
        read("/proc/self/stat").ifPresent(stat -> {
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
            ObjIntConsumer<String> add =
                    (name, place) -> report.add("cpu", name, seconds(Long.parseLong(fields[place]) / TICKS_PER_SECOND));
            add.accept("used_cpu_sys", SYSTEM_TICKS);
            add.accept("used_cpu_user", USER_TICKS);
            add.accept("used_cpu_sys_children", CHILDREN_SYSTEM_TICKS);
            add.accept("used_cpu_user_children", CHILDREN_USER_TICKS);
        });
        ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .ifPresent(time -> report.add("cpu", "used_cpu_total", seconds(time.toNanos() / 1e9)));
    }

    /** The bytes on a line such as {@code VmRSS: 1024 kB}. */
    private static Optional<Long> size(String text, String label) {
        return text.lines()
                .filter(line -> line.startsWith(label))
                .map(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                .findFirst();
    }

    private static String seconds(double seconds) {
        return String.format(Locale.ROOT, "%.6f", seconds);
    }

    private static Optional<String> read(String file) {
        try {
            return Optional.of(Files.readString(Path.of(file), ISO_8859_1));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }
}
