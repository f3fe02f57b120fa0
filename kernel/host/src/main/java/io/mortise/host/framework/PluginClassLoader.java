package io.mortise.host.framework;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleReference;
import org.osgi.framework.namespace.PackageNamespace;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;

/**
 * Loads a plug-in and its libraries as from an ordinary class path. So a library finds all of the JDK, its resources
 * have {@code jar:} URLs, and its optional dependencies are simply absent. Felix's own loader offers none of that.
 *
 * <p>A class comes from the first of these: {@link SharedClassLoader}, the bundle from which the plug-in imports its
 * package, the plug-in's jar, the libraries.
 */
final class PluginClassLoader extends URLClassLoader implements BundleReference {

    static {
        registerAsParallelCapable();
    }

    private final Bundle bundle;
    private final Map<String, BundleWiring> exporters = new HashMap<>();

    /** The bundle must be resolved. */
    PluginClassLoader(Bundle bundle, URL[] classPath) {
        super(bundle.getSymbolicName(), classPath, SharedClassLoader.INSTANCE);
        this.bundle = bundle;
        for (BundleWire wire : bundle.adapt(BundleWiring.class).getRequiredWires(PackageNamespace.PACKAGE_NAMESPACE)) {
            Object name = wire.getCapability().getAttributes().get(PackageNamespace.PACKAGE_NAMESPACE);
            exporters.put(String.valueOf(name), wire.getProviderWiring());
        }
    }

    @Override
    public Bundle getBundle() {
        return bundle;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        BundleWiring exporter = exporters.get(PackageHeaders.packageOf(name));
        return exporter == null
                ? super.findClass(name)
                : exporter.getClassLoader().loadClass(name);
    }
}
