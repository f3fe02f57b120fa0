package io.mortise.strings;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the string commands. */
@Component(service = Extension.class)
public final class StringsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        StringReadCommands.commands(),
                        StringWriteCommands.commands(),
                        MultiStringCommands.commands(),
                        ConditionalDeleteCommands.commands(),
                        StringRangeCommands.commands(),
                        CounterCommands.commands(),
                        IncrexCommand.commands(),
                        LcsCommand.commands())
                .flatMap(List::stream)
                .toList();
    }
}
