package io.mortise.keys;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the commands on keys and databases. */
@Component(service = Extension.class)
public final class KeysExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        ExistsAndDeleteCommands.commands(),
                        KeyMoveCommands.commands(),
                        KeyExpiryCommands.commands(),
                        KeyInspectionCommands.commands(),
                        KeyScanCommands.commands(),
                        DatabaseCommands.commands(),
                        ModuleValueCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
