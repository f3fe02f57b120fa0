package io.mortise.sort;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Publishes {@code SORT} and {@code SORT_RO}. */
@Component(service = Extension.class)
public final class SortExtension implements Extension {
    @Override
    public List<Command> commands() {
        return SortCommands.commands();
    }
}
