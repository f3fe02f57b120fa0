package io.mortise.bitmaps;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the bitmap commands. */
@Component(service = Extension.class)
public final class BitmapsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        SingleBitCommands.commands(),
                        BitRangeCommands.commands(),
                        BitopCommand.commands(),
                        BitfieldCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
