package io.mortise.host.framework;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.osgi.framework.Bundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which plug-in jars are loaded.
 *
 * <p>A jar replaces the bundle that came from the same file. Of two files with the same symbolic name, the higher
 * version is loaded. The new bundle starts before the old one stops, so its commands are never missing, and a refused
 * jar changes nothing.
 *
 * <p>A refused jar is tried again after every change to the folder. The change may have added a dependency, or removed
 * a higher version.
 */
final class PluginManager {

    private static final Logger LOG = LoggerFactory.getLogger(PluginManager.class);

    private static final int MAX_REASONS = 100;

    private final PluginLoader loader;
    private final Map<Path, Bundle> loaded = new TreeMap<>();
    private final Set<Path> notLoaded = new TreeSet<>();
    private final Set<Path> pendingUnload = new TreeSet<>();

    /** The latest reason for each refused jar, oldest first. It has its own lock, since commands read it during a load. */
    private final Map<Path, String> reasons = new LinkedHashMap<>();

    PluginManager(FelixContainer container) {
        this.loader = new PluginLoader(container);
    }

    /** Loads the jars that were added or changed, and unloads those that were deleted. */
    synchronized void apply(Set<Path> written, Set<Path> deleted) {
        notLoaded.addAll(written);
        pendingUnload.removeAll(written);
        notLoaded.removeAll(deleted);
        Map<Path, String> refusals = loadAllPossible(deleted);
        deleted.forEach(this::forgetRefusal);
        refusals.forEach(this::rememberRefusal);
        refusals.keySet().retainAll(written);
        refusals.forEach(this::reportRefusal);
        pendingUnload.addAll(deleted);
        unloadPending();
        deleted.stream()
                .filter(pendingUnload::contains)
                .forEach(jar -> LOG.warn("Plug-in {} stays loaded while its engine is in use", jar.getFileName()));
        new TreeMap<>(loaded).forEach((jar, bundle) -> {
            if (bundle.getState() == Bundle.INSTALLED) {
                unload(jar, "a bundle that it needs is gone");
                rememberRefusal(jar, "a bundle that it needs is gone");
                notLoaded.add(jar);
            }
        });
    }

    /** Loads jars in rounds, because one may need another. Returns the reason for each jar that did not load. */
    private Map<Path, String> loadAllPossible(Set<Path> deleted) {
        Map<Path, String> refusals = new TreeMap<>();
        int tried;
        do {
            refusals.clear();
            tried = notLoaded.size();
            for (Path jar : List.copyOf(notLoaded)) {
                try {
                    load(jar, deleted);
                } catch (PluginRefusedException refusal) {
                    refusals.put(jar, String.valueOf(refusal.getMessage()));
                }
            }
        } while (refusals.size() < tried);
        return refusals;
    }

    private void load(Path jar, Set<Path> deleted) throws PluginRefusedException {
        Bundle bundle = loader.install(jar);
        Map<Path, Bundle> sameName = new TreeMap<>(loaded);
        sameName.remove(jar);
        sameName.values().removeIf(other -> !other.getSymbolicName().equals(bundle.getSymbolicName()));
        sameName.keySet().removeAll(deleted);
        try {
            requireNewer(bundle, sameName);
            loader.start(bundle);
            requireNoEngineInUse(jar, bundle);
        } catch (PluginRefusedException refusal) {
            loader.uninstall(bundle);
            throw refusal;
        }
        LOG.info("Loaded plug-in {}: {}", jar.getFileName(), describe(bundle));
        unload(jar, "its jar was replaced");
        sameName.keySet().forEach(other -> unload(other, jar.getFileName() + " replaces it"));
        sameName.keySet().stream().filter(Files::exists).forEach(notLoaded::add);
        notLoaded.remove(jar);
        forgetRefusal(jar);
        loaded.put(jar, bundle);
    }

    /** Unloads the bundles whose jar was deleted, except those with an engine that still holds data. */
    synchronized void unloadPending() {
        for (Path jar : List.copyOf(pendingUnload)) {
            Bundle bundle = loaded.get(jar);
            if (bundle == null || loader.withdrawEngines(bundle)) {
                pendingUnload.remove(jar);
                unload(jar, "its jar was deleted");
            }
        }
    }

    private void requireNoEngineInUse(Path jar, Bundle bundle) throws PluginRefusedException {
        for (Map.Entry<Path, Bundle> other : loaded.entrySet()) {
            boolean replaced = other.getKey().equals(jar)
                    || other.getValue().getSymbolicName().equals(bundle.getSymbolicName());
            if (replaced && !loader.withdrawEngines(other.getValue())) {
                throw new PluginRefusedException(
                        "it would replace " + describe(other.getValue()) + ", whose engine is in use");
            }
        }
    }

    private static void requireNewer(Bundle bundle, Map<Path, Bundle> sameName) throws PluginRefusedException {
        for (Map.Entry<Path, Bundle> other : sameName.entrySet()) {
            if (other.getValue().getVersion().compareTo(bundle.getVersion()) >= 0) {
                throw new PluginRefusedException(
                        other.getKey().getFileName() + " already provides " + describe(other.getValue()));
            }
        }
    }

    private void unload(Path jar, String reason) {
        Bundle bundle = loaded.remove(jar);
        if (bundle != null) {
            loader.uninstall(bundle);
            LOG.info("Unloaded plug-in {}: {}", describe(bundle), reason);
        }
    }

    /** Loads a jar from any path. It stays loaded until it is replaced or unloaded. */
    synchronized void loadNow(Path jar) throws PluginRefusedException {
        try {
            load(jar, Set.of());
        } catch (PluginRefusedException refusal) {
            reportRefusal(jar, String.valueOf(refusal.getMessage()));
            throw refusal;
        }
    }

    /** Like {@link #loadNow}, for a jar that a client has sent. The file is needed only during the load. */
    synchronized void writeAndLoad(Path jar, byte[] content) throws PluginRefusedException {
        try {
            Files.createDirectories(jar.getParent());
            try {
                Files.write(jar, content);
                loadNow(jar);
            } finally {
                Files.deleteIfExists(jar);
            }
        } catch (IOException e) {
            throw new PluginRefusedException("the jar cannot be stored (" + e + ")", e);
        }
    }

    /** Returns why each jar was refused, unless it has been loaded or deleted from the plugins folder since. */
    Map<Path, String> refusals() {
        synchronized (reasons) {
            return new LinkedHashMap<>(reasons);
        }
    }

    /**
     * Unloads the plug-in with that symbolic name. A jar in the plugins folder is loaded again when its file changes.
     */
    synchronized void unloadNow(String name) throws PluginRefusedException {
        Map.Entry<Path, Bundle> plugin = loaded.entrySet().stream()
                .filter(entry -> entry.getValue().getSymbolicName().equals(name))
                .findFirst()
                .orElseThrow(() -> new PluginRefusedException("no such module with that name"));
        if (!loader.withdrawEngines(plugin.getValue())) {
            throw new PluginRefusedException("its engine is in use");
        }
        unload(plugin.getKey(), "a client asked for it");
    }

    /** Unloads the plug-ins that the kernel refused during its start, and returns the reason for each. */
    synchronized Map<Path, String> unloadRefused() {
        Map<Path, String> refusals = new TreeMap<>();
        new TreeMap<>(loaded).forEach((jar, bundle) -> {
            try {
                loader.requireAccepted(bundle);
            } catch (PluginRefusedException refusal) {
                refusals.put(jar, String.valueOf(refusal.getMessage()));
                unload(jar, "it did not start");
            }
        });
        refusals.forEach(this::reportRefusal);
        return refusals;
    }

    private void reportRefusal(Path jar, String cause) {
        LOG.warn("Refused plug-in {}: {}", jar.getFileName(), cause);
        rememberRefusal(jar, cause);
    }

    private void rememberRefusal(Path jar, String cause) {
        synchronized (reasons) {
            reasons.put(jar, cause);
            if (reasons.size() > MAX_REASONS) {
                reasons.remove(reasons.keySet().iterator().next());
            }
        }
    }

    private void forgetRefusal(Path jar) {
        synchronized (reasons) {
            reasons.remove(jar);
        }
    }

    private static String describe(Bundle bundle) {
        return bundle.getSymbolicName() + " " + bundle.getVersion();
    }
}
