package io.mortise.streams;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Setting;
import java.util.List;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** Publishes the stream commands. */
@Component(service = Extension.class)
public final class StreamsExtension implements Extension {
    private final IdempotencySettings settings = new IdempotencySettings();

    @Override
    public List<Setting<?>> settings() {
        return settings.all();
    }

    @Override
    public List<Command> commands() {
        return Stream.of(
                        new XaddCommand(settings).commands(),
                        new IdempotencyCommands(settings).commands(),
                        StreamWriteCommands.commands(),
                        StreamDeleteCommands.commands(),
                        StreamRangeCommands.commands(),
                        StreamReadCommands.commands(),
                        XgroupCommands.commands(),
                        StreamPendingCommands.commands(),
                        StreamClaimCommands.commands(),
                        XnackCommand.commands(),
                        XinfoCommands.commands())
                .flatMap(List::stream)
                .toList();
    }
}
