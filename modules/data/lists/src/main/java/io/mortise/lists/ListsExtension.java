package io.mortise.lists;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the list commands. */
@Component(service = Extension.class)
public final class ListsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        Pushing.commands(),
                        Popping.commands(),
                        Moving.commands(),
                        Reading.commands(),
                        Editing.commands())
                .flatMap(List::stream)
                .toList();
    }
}
