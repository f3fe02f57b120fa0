package io.mortise.connection;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the connection commands. */
@Component(service = Extension.class)
public final class ConnectionExtension implements Extension {

    @Override
    public List<Command> commands() {
        return Stream.of(
                        ConnectionCommands.commands(),
                        ClientIdentityCommands.commands(),
                        ClientAdminCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
