package io.mortise.geo;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the geospatial commands. */
@Component(service = Extension.class)
public final class GeoExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(GeoMemberCommands.commands(), GeoSearchCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
