package io.mortise.sentinel;

import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.spi.ServerModeProvider;
import io.mortise.spi.ServerModeProvider.ServerMode;
import io.mortise.spi.SystemServer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/**
 * Declares the {@code sentinel} directive, which without a value switches the server to sentinel mode. A data server
 * loads no other class of this bundle.
 */
@Component(service = Extension.class)
public final class SentinelModeProvider implements ServerModeProvider {

    private final Setting<List<List<String>>> directives = Setting.of("sentinel", Format.repeated(), "")
            .summary("With no value, makes the server a sentinel. Otherwise one of a sentinel's directives.")
            .secret()
            .fixed();

    @Override
    public List<Setting<?>> settings() {
        return List.of(directives);
    }

    @Override
    public @Nullable ServerMode serverMode() {
        return directives.get().contains(List.of()) ? SentinelExtension.serverMode(directives) : null;
    }

    @Override
    public void start(SystemServer server) throws StartupException {
        if (!directives.get().isEmpty()) {
            throw new StartupException(server.settings().originOf(directives, 0)
                    + ": this is a sentinel's directive. Start a sentinel with: mortise-sentinel config-file");
        }
    }
}
