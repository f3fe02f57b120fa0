package io.mortise.sortedsets;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the sorted-set commands. */
@Component(service = Extension.class)
public final class SortedSetsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        SortedSetAddCommands.commands(),
                        SortedSetReadCommands.commands(),
                        SortedSetRangeCommands.commands(),
                        SortedSetRemoveCommands.commands(),
                        SortedSetPopCommands.commands(),
                        SortedSetAlgebraCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
