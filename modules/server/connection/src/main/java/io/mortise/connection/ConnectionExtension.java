package io.mortise.connection;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.spi.SystemExtension;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the connection commands. */
@Component(service = Extension.class)
public final class ConnectionExtension implements SystemExtension {

    private final ReplicaRedirection redirection = new ReplicaRedirection();

    @Override
    public List<Command> commands() {
        return Stream.of(
                        ConnectionCommands.commands(),
                        ClientIdentityCommands.commands(),
                        ClientAdminCommands.commands(),
                        redirection.commands())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void start(SystemServer server) {
        redirection.start(server);
    }

    @Override
    public void stop() {
        redirection.stop();
    }
}
