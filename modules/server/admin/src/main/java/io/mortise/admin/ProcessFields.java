package io.mortise.admin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.api.Report;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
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

    static void addTo(Report report, LongSupplier usedMemory) {
        addForks(report);
        if (report.wants("server")) {
            Platform.FIELDS.forEach((field, value) -> report.add("server", field, value));
        }
        if (report.wants("memory")) {
            addMemory(report, usedMemory.getAsLong());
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

    private static void addResidentSize(Report report, long resident, long used) {
        report.add("memory", "used_memory_rss", resident);
        report.add("memory", "mem_fragmentation_ratio", InfoReport.fixed(used == 0 ? 0 : (double) resident / used, 2));
        report.add("memory", "mem_fragmentation_bytes", resident - used);
    }

    private static void addMemory(Report report, long used) {
        read("/proc/self/status")
                .flatMap(text -> size(text, "VmRSS:"))
                .ifPresent(bytes -> addResidentSize(report, bytes, used));
        Platform.TOTAL_MEMORY.ifPresent(bytes -> report.add("memory", "total_system_memory", bytes));
        report.add("memory", "mem_allocator", "jvm");
        Runtime runtime = Runtime.getRuntime();
        report.add("memory", "jvm_heap_used", runtime.totalMemory() - runtime.freeMemory());
        report.add("memory", "jvm_heap_committed", runtime.totalMemory());
        report.add("memory", "jvm_heap_max", runtime.maxMemory());
        List<GarbageCollectorMXBean> collectors = Platform.COLLECTORS;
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
        read("/proc/self/stat")
                .ifPresentOrElse(
                        stat -> {
                            String[] fields =
                                    stat.substring(stat.lastIndexOf(')') + 2).split(" ");
                            ObjIntConsumer<String> add = (name, place) ->
                                    report.add("cpu", name, seconds(Long.parseLong(fields[place]) / TICKS_PER_SECOND));
                            add.accept("used_cpu_sys", SYSTEM_TICKS);
                            add.accept("used_cpu_user", USER_TICKS);
                            add.accept("used_cpu_sys_children", CHILDREN_SYSTEM_TICKS);
                            add.accept("used_cpu_user_children", CHILDREN_USER_TICKS);
                            long ticks = Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[SYSTEM_TICKS]);
                            report.add("cpu", "used_cpu_total", seconds(ticks / TICKS_PER_SECOND));
                        },
                        () -> ProcessHandle.current()
                                .info()
                                .totalCpuDuration()
                                .ifPresent(time -> report.add("cpu", "used_cpu_total", seconds(time.toNanos() / 1e9))));
    }

    /** The bytes on a line such as {@code VmRSS: 1024 kB}. */
    private static Optional<Long> size(String text, String label) {
        int start = text.indexOf(label);
        int end = start < 0 ? -1 : text.indexOf(" kB", start);
        return end < 0
                ? Optional.empty()
                : Optional.of(1024
                        * Long.parseLong(
                                text.substring(start + label.length(), end).strip()));
    }

    private static String seconds(double seconds) {
        return InfoReport.fixed(seconds, 6);
    }

    private static Optional<String> read(String file) {
        try {
            return Optional.of(Files.readString(Path.of(file), ISO_8859_1));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    /** What never changes, and takes long to find out. The class is initialized by the first {@code INFO}. */
    private static final class Platform {

        static final Map<String, Object> FIELDS = fields();
        static final Optional<Long> TOTAL_MEMORY = read("/proc/meminfo").flatMap(text -> size(text, "MemTotal:"));
        static final List<GarbageCollectorMXBean> COLLECTORS =
                List.copyOf(ManagementFactory.getGarbageCollectorMXBeans());

        private Platform() {}

        private static Map<String, Object> fields() {
            OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
            String architecture = system.getArch();
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("os", system.getName() + " " + system.getVersion() + " " + architecture);
            fields.put("arch_bits", architecture.contains("64") || architecture.equals("s390x") ? 64 : 32);
            fields.put("process_id", ProcessHandle.current().pid());
            ProcessHandle.current().info().command().ifPresent(program -> fields.put("executable", program));
            fields.put("jvm_name", ManagementFactory.getRuntimeMXBean().getVmName());
            fields.put("jvm_version", Runtime.version().toString());
            return Collections.unmodifiableMap(fields);
        }
    }
}
