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
                        Adding.commands(),
                        Reading.commands(),
                        Ranges.commands(),
                        Removing.commands(),
                        Popping.commands(),
                        Algebra.commands())
                .flatMap(List::stream)
                .toList();
    }
}
