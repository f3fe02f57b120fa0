package io.mortise.host.launch;

import io.mortise.api.Extension;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a server is started with.
 *
 * @param home an unzipped distribution, or null to use the bundles of {@code mortise-embedded}
 * @param arguments {@code [config-file] [--name value ...]}
 * @param pluginFolder the folder to watch, or null for {@code plugins} in the home
 * @param requiredPlugins jars that must load, or the start fails
 * @param process the extension that declares the process's settings, such as {@code logfile}
 * @param replaceTemporaryFolder is given a writable folder, if the JVM's temporary folder is not writable
 * @param stopSignal stops the server when it completes, even during the start
 */
public record LaunchOptions(
        @Nullable Path home,
        List<String> arguments,
        @Nullable Path pluginFolder,
        List<Path> requiredPlugins,
        Extension process,
        Consumer<Path> replaceTemporaryFolder,
        CompletionStage<Void> stopSignal) {}
