package io.mortise.core;

import io.mortise.api.host.StartupException;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.spi.ServerModeProvider;
import io.mortise.spi.ServerModeProvider.ServerMode;
import java.util.List;

/** Narrows a server to what a {@link ServerModeProvider} asks for. */
final class ServerModeFilter {

    private static final long HOST_BUNDLE = 0;

    private ServerModeFilter() {}

    /** The extensions that are to start: all of them, unless one asks for a mode of its own. */
    static List<InstalledExtension> select(List<InstalledExtension> all, SettingRegistry settings)
            throws StartupException {
        for (InstalledExtension candidate : all) {
            ServerMode serverMode = candidate.extension() instanceof ServerModeProvider it ? it.serverMode() : null;
            if (serverMode != null) {
                settings.specialize(serverMode);
                return all.stream()
                        .filter(other -> other.equals(candidate)
                                || other.bundleId() == HOST_BUNDLE
                                || serverMode.runs(other.bundleName()))
                        .map(other -> other.equals(candidate)
                                ? InstalledExtension.of(serverMode.extension(), other.bundleName(), other.bundleId())
                                : narrowed(other, serverMode))
                        .toList();
            }
        }
        return all;
    }

    private static InstalledExtension narrowed(InstalledExtension whole, ServerMode serverMode) {
        return new InstalledExtension(
                whole.extension(),
                whole.bundleName(),
                whole.bundleId(),
                whole.commands().stream().filter(serverMode::serves).toList(),
                whole.settings(),
                whole.names(),
                whole.moduleHeader(),
                whole.refused());
    }
}
