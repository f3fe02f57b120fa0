package io.mortise.sets;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the set commands. */
@Component(service = Extension.class)
public final class SetsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(SetMemberCommands.commands(), SetRandomCommands.commands(), SetAlgebraCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
