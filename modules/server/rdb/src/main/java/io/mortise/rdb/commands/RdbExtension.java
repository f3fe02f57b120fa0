package io.mortise.rdb.commands;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the commands that serialize keys and digest them. */
@Component(service = Extension.class)
public final class RdbExtension implements Extension {
    private final MigrateConnectionPool connectionPool = new MigrateConnectionPool();

    @Override
    public List<Command> commands() {
        return Stream.of(
                        DumpCommand.commands(),
                        RestoreCommand.commands(),
                        MigrateCommand.commands(connectionPool),
                        DigestCommands.commands(),
                        DebugCommands.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void report(Report report) {
        report.add("stats", "migrate_cached_sockets", connectionPool.size());
    }

    @Override
    public void stop() {
        connectionPool.close();
    }
}
