package io.mortise.admin;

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

/** Publishes the administration commands. */
@Component(service = Extension.class)
public final class AdminExtension implements SystemExtension {

    private final StatusCommands status = new StatusCommands();
    private @Nullable SystemServer server;

    @Override
    public void start(SystemServer started) {
        server = started;
    }

    @Override
    public void report(Report report) {
        SystemServer running = requireNonNull(server);
        status.addUptime(report);
        KernelFields.addTo(report, running);
        ProcessFields.addTo(report, running.memory()::bytesUsed);
    }

    @Override
    public List<Setting<?>> settings() {
        return Stream.concat(Stream.of(status.zone), UnsupportedSettings.all().stream())
                .toList();
    }

    @Override
    public List<Command> commands() {
        return Stream.of(
                        IntrospectionCommands.commands(),
                        ConfigCommands.commands(),
                        status.commands(),
                        LolwutCommand.commands(),
                        ShutdownCommand.commands())
                .flatMap(List::stream)
                .toList();
    }
}
