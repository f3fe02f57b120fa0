package io.mortise.scripting;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes the scripting commands.  */
@Component(service = Extension.class)
public final class ScriptingExtension implements SystemExtension {

    private final ScriptRunner runner = new ScriptRunner();
    private final ScriptCache cache = new ScriptCache(runner);
    private final FunctionRegistry registry = new FunctionRegistry(runner);
    private @Nullable SystemServer server;

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new ScriptCommands(runner, cache, () -> requireNonNull(server)).commands(),
                        new FunctionCommands(runner, registry, () -> requireNonNull(server)).commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(runner.busyThreshold, runner.memoryLimit);
    }

    @Override
    public void start(SystemServer started) {
        server = started;
    }

    @Override
    public void report(Report report) {
        report.add("stats", "evicted_scripts", cache.evictions());
        if (server != null && report.wants("memory")) {
            // Other reports and FCALL's intent check may use the libraries at the same time.
            synchronized (registry) {
                reportMemory(report, server);
            }
        }
    }

    private void reportMemory(Report report, SystemServer running) {
        registry.refresh(running);
        long scripts = cache.usedMemory();
        long functions = registry.memory().closeEstimate();
        report.add("memory", "used_memory_lua", scripts);
        report.add("memory", "used_memory_vm_eval", scripts);
        report.add("memory", "used_memory_vm_functions", functions);
        report.add("memory", "used_memory_vm_total", scripts + functions);
        report.add("memory", "number_of_cached_scripts", cache.size());
        report.add("memory", "number_of_functions", registry.functionCount());
        report.add("memory", "number_of_libraries", registry.libraries().size());
    }
}
