package io.mortise.hashes;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the hash commands. */
@Component(service = Extension.class)
public final class HashesExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        HashReadCommands.commands(),
                        HashWriteCommands.commands(),
                        HashExpiryCommands.commands(),
                        HashGetSetCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
