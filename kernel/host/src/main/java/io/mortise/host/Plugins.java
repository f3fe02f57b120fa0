package io.mortise.host;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which jars of the plugins folder serve.
 *
 * <p>A jar replaces the bundle that came from the same file, and any bundle of the same symbolic name; of two files
 * with one symbolic name, the higher version serves. The new bundle is running before the old one stops, so its
 * commands never go missing, and a jar that is refused changes nothing. A jar that does not serve is tried again at
 * every change to the folder, which may have brought what it lacked or removed its rival.
 */
final class Plugins {

    private static final Logger LOG = LoggerFactory.getLogger(Plugins.class);

    private final PluginLoader loader;
    private final Map<Path, Bundle> serving = new TreeMap<>();
    private final Set<Path> waiting = new TreeSet<>();
    private final Set<Path> lingering = new TreeSet<>();

    Plugins(Container container) {
        this.loader = new PluginLoader(container);
    }

    /** Takes in jars that are new or have new content, and jars that are gone. */
    synchronized void apply(Set<Path> written, Set<Path> deleted) {
        waiting.addAll(written);
        lingering.removeAll(written);
        waiting.removeAll(deleted);
        Map<Path, String> refusals = loadWaiting(deleted);
        refusals.keySet().retainAll(written);
        refusals.forEach(Plugins::logRefusal);
        lingering.addAll(deleted);
        unloadLingering();
        deleted.stream()
                .filter(lingering::contains)
                .forEach(jar -> LOG.warn("Plug-in {} stays loaded while its engine is in use", jar.getFileName()));
        new TreeMap<>(serving).forEach((jar, bundle) -> {
            if (bundle.getState() == Bundle.INSTALLED) {
                unload(jar, "a bundle that it needs is gone");
                waiting.add(jar);
            }
        });
    }

    /** Loads jars until none of the rest will load, as one may need another, and returns why those will not. */
    private Map<Path, String> loadWaiting(Set<Path> deleted) {
        Map<Path, String> refusals = new TreeMap<>();
        int tried;
        do {
            refusals.clear();
            tried = waiting.size();
            for (Path jar : List.copyOf(waiting)) {
                try {
                    load(jar, deleted);
                } catch (PluginRefusal refusal) {
                    refusals.put(jar, String.valueOf(refusal.getMessage()));
                }
            }
        } while (refusals.size() < tried);
        return refusals;
    }

    private void load(Path jar, Set<Path> deleted) throws PluginRefusal {
        Bundle bundle = loader.install(jar);
        Map<Path, Bundle> rivals = new TreeMap<>(serving);
        rivals.remove(jar);
        rivals.values().removeIf(other -> !other.getSymbolicName().equals(bundle.getSymbolicName()));
        rivals.keySet().removeAll(deleted);
        try {
            requireNewer(bundle, rivals);
            loader.start(bundle);
            requireNoEngineInUse(jar, bundle);
        } catch (PluginRefusal refusal) {
            loader.uninstall(bundle);
            throw refusal;
        }
        LOG.info("Loaded plug-in {}: {}", jar.getFileName(), describe(bundle));
        unload(jar, "its jar was replaced");
        rivals.keySet().forEach(rival -> unload(rival, jar.getFileName() + " replaces it"));
        waiting.addAll(rivals.keySet());
        waiting.remove(jar);
        serving.put(jar, bundle);
    }

    /** Unloads the bundles whose jar has been deleted, once no engine of theirs holds data. */
    synchronized void unloadLingering() {
        for (Path jar : List.copyOf(lingering)) {
            Bundle bundle = serving.get(jar);
            if (bundle == null || loader.retireEngines(bundle)) {
                lingering.remove(jar);
                unload(jar, "its jar was deleted");
            }
        }
    }

    private void requireNoEngineInUse(Path jar, Bundle bundle) throws PluginRefusal {
        for (Map.Entry<Path, Bundle> other : serving.entrySet()) {
            boolean replaced = other.getKey().equals(jar)
                    || other.getValue().getSymbolicName().equals(bundle.getSymbolicName());
            if (replaced && !loader.retireEngines(other.getValue())) {
                throw new PluginRefusal("it would replace " + describe(other.getValue()) + ", whose engine is in use");
            }
        }
    }

    private static void requireNewer(Bundle bundle, Map<Path, Bundle> rivals) throws PluginRefusal {
        for (Map.Entry<Path, Bundle> rival : rivals.entrySet()) {
            if (rival.getValue().getVersion().compareTo(bundle.getVersion()) >= 0) {
                throw new PluginRefusal(
                        rival.getKey().getFileName() + " already provides " + describe(rival.getValue()));
            }
        }
    }

    private void unload(Path jar, String reason) {
        Bundle bundle = serving.remove(jar);
        if (bundle != null) {
            loader.uninstall(bundle);
            LOG.info("Unloaded plug-in {}: {}", describe(bundle), reason);
        }
    }

    /** Loads a jar from anywhere, which serves until it is replaced or unloaded. */
    synchronized void loadNow(Path jar) throws PluginRefusal {
        try {
            load(jar, Set.of());
        } catch (PluginRefusal refusal) {
            logRefusal(jar, String.valueOf(refusal.getMessage()));
            throw refusal;
        }
    }

    /** Unloads the plug-in of that symbolic name. If its jar is in the folder, it returns when that is written. */
    synchronized void unloadNow(String name) throws PluginRefusal {
        Map.Entry<Path, Bundle> plugin = serving.entrySet().stream()
                .filter(entry -> entry.getValue().getSymbolicName().equals(name))
                .findFirst()
                .orElseThrow(() -> new PluginRefusal("no such module with that name"));
        if (!loader.retireEngines(plugin.getValue())) {
            throw new PluginRefusal("its engine is in use");
        }
        unload(plugin.getKey(), "a client asked for it");
    }

    /** Unloads the plug-ins that the kernel left out of its start, and returns why it did. */
    synchronized Map<Path, String> unloadRefused() {
        Map<Path, String> refusals = new TreeMap<>();
        new TreeMap<>(serving).forEach((jar, bundle) -> {
            try {
                loader.requireAccepted(bundle);
            } catch (PluginRefusal refusal) {
                refusals.put(jar, String.valueOf(refusal.getMessage()));
                unload(jar, "it did not start");
            }
        });
        refusals.forEach(Plugins::logRefusal);
        return refusals;
    }

    private static void logRefusal(Path jar, String cause) {
        LOG.warn("Refused plug-in {}: {}", jar.getFileName(), cause);
    }

    private static String describe(Bundle bundle) {
        return bundle.getSymbolicName() + " " + bundle.getVersion();
    }
}
