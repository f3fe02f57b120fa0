package io.mortise.host.framework;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.Extension;
import io.mortise.api.host.StartupException;
import io.mortise.host.launch.LaunchOptions;
import io.mortise.host.launch.LaunchedServer;
import io.mortise.host.launch.Launcher;
import io.mortise.spi.Kernel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts Felix, then the shipped bundles, then the plug-ins, and last the kernel. It is created by reflection. */
public final class FelixLauncher implements Launcher {

    @Override
    public LaunchedServer launch(LaunchOptions options) throws StartupException {
        FelixContainer container = FelixContainer.start(options.arguments());
        try {
            return launchIn(container, options);
        } catch (StartupException | RuntimeException | Error e) {
            container.close();
            throw e;
        }
    }

    private static LaunchedServer launchIn(FelixContainer container, LaunchOptions options) throws StartupException {
        Path cache = container.cache().path();
        if (!container.cache().isInTemporaryFolder()) {
            options.replaceTemporaryFolder().accept(cache);
        }
        boolean embedded = options.home() == null;
        Path root = requireNonNullElse(options.home(), cache);
        if (embedded) {
            container.startEmbeddedBundles();
        } else {
            container.startBundles(root.resolve("bundles"));
        }

        PluginManager plugins = new PluginManager(container);
        container.context().registerService(Extension.class, options.process(), null);
        container.context().registerService(Extension.class, new ModuleCommands(container, plugins), null);
        loadRequired(options.requiredPlugins(), plugins);
        Path watched = requireNonNullElse(options.pluginFolder(), root.resolve("plugins"));
        PluginFolder folder = PluginFolder.load(watched.toAbsolutePath().normalize(), plugins);

        Kernel kernel = container.kernel();
        options.stopSignal().thenRun(kernel::stop);
        kernel.start(embedded ? withEmbeddedDefaults(options.arguments(), cache) : options.arguments());
        requireNoneRefused(options.requiredPlugins(), plugins.unloadRefused());

        FelixServer server = new FelixServer(container, kernel, folder);
        server.start();
        return server;
    }

    /** Without a config file, an embedded server takes a free port. Without {@code --dir}, it also saves nothing. */
    private static List<String> withEmbeddedDefaults(List<String> arguments, Path temporary) {
        if (!arguments.isEmpty() && !arguments.get(0).startsWith("--")) {
            return arguments;
        }
        List<String> all = new ArrayList<>(List.of("--port", "any"));
        if (arguments.stream().noneMatch(argument -> argument.matches("(?is)--dir(\\s.*)?"))) {
            all.addAll(List.of("--dir", temporary.toString(), "--save", "", "--appendonly", "no"));
        }
        all.addAll(arguments);
        return all;
    }

    private static void loadRequired(List<Path> required, PluginManager plugins) throws StartupException {
        for (Path jar : required) {
            try {
                plugins.loadNow(jar);
            } catch (PluginRefusedException refusal) {
                requireNoneRefused(required, Map.of(jar, String.valueOf(refusal.getMessage())));
            }
        }
    }

    private static void requireNoneRefused(List<Path> required, Map<Path, String> refusals) throws StartupException {
        for (Path jar : required) {
            if (refusals.containsKey(jar)) {
                throw new StartupException("Refused plug-in " + jar + ": " + refusals.get(jar));
            }
        }
    }
}
