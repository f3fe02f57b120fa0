package io.mortise.hyperloglog;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Publishes the HyperLogLog commands and their setting. */
@Component(service = Extension.class)
public final class HyperLogLogExtension implements Extension {
    private final Setting<Long> maxSparseBytes = Setting.of(
                    "hll-sparse-max-bytes", Format.memory(0, Long.MAX_VALUE), "3000")
            .summary("The size past which a HyperLogLog changes from its sparse form to the dense one of 12 KB.");

    @Override
    public List<Command> commands() {
        return new HyperLogLogCommands(maxSparseBytes).commands();
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(maxSparseBytes);
    }
}
