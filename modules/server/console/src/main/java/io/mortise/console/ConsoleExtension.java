package io.mortise.console;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Starts the console if {@code console-port} is set. Otherwise no class of the HTTP server is loaded. */
@Component(service = Extension.class)
public final class ConsoleExtension implements SystemExtension {

    private final ConsoleSettings settings = new ConsoleSettings();
    private volatile @Nullable ConsoleServer console;

    @Override
    public List<Setting<?>> settings() {
        return List.of(settings.port, settings.bind, settings.hostNames);
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (settings.port.get() != 0) {
            console = ConsoleServer.start(server, settings);
        }
    }

    @Override
    public void report(Report report) {
        ConsoleServer running = console;
        if (running != null) {
            report.add("server", "console_port", running.port());
        }
    }

    @Override
    public void stop() {
        ConsoleServer running = console;
        if (running != null) {
            running.stop();
        }
    }
}
