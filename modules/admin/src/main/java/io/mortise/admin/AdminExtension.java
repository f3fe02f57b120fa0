package io.mortise.admin;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the administration commands. */
@Component(service = Extension.class)
public final class AdminExtension implements Extension {

    private final Status status = new Status();

    @Override
    public List<Setting<?>> settings() {
        return ForeignSettings.all();
    }

    @Override
    public List<Command> commands() {
        return Stream.of(
                        Introspection.commands(),
                        Configuration.commands(),
                        status.commands(),
                        Artwork.commands(),
                        Shutdown.commands())
                .flatMap(List::stream)
                .toList();
    }
}
