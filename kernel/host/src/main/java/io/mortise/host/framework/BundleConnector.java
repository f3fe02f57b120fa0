package io.mortise.host.framework;

import java.io.File;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.connect.ConnectModule;
import org.osgi.framework.connect.ModuleConnector;

/** Tells Felix which locations stand for a {@link ConnectedJar}. Felix reads all other bundles itself. */
final class BundleConnector implements ModuleConnector {

    private final Map<String, ConnectModule> byLocation = new ConcurrentHashMap<>();

    void add(String location, ConnectedJar jar) {
        byLocation.put(location, jar);
    }

    void remove(String location) {
        byLocation.remove(location);
    }

    @Override
    public Optional<ConnectModule> connect(String location) {
        return Optional.ofNullable(byLocation.get(location));
    }

    @Override
    public void initialize(File storage, Map<String, String> configuration) {}

    @Override
    public Optional<BundleActivator> newBundleActivator() {
        return Optional.empty();
    }
}
