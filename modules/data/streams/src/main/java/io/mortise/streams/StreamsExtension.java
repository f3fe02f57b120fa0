package io.mortise.streams;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the stream commands. */
@Component(service = Extension.class)
public final class StreamsExtension implements Extension {
    @Override
    public List<Command> commands() {
        return Stream.of(
                        StreamWriteCommands.commands(),
                        StreamRangeCommands.commands(),
                        StreamReadCommands.commands(),
                        XgroupCommands.commands(),
                        StreamPendingCommands.commands(),
                        StreamClaimCommands.commands(),
                        XinfoCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
