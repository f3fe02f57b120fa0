package io.mortise.host.framework;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.Kernel;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Driver;
import java.sql.DriverManager;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.wiring.BundleWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Registers a plug-in's JDBC drivers when it starts, and removes them when it stops. {@code DriverManager} looks for
 * drivers only once in the life of the JVM, so it would miss a plug-in that comes later. And it would keep the classes of
 * every old version in memory.
 */
final class JdbcDrivers implements SynchronousBundleListener {

    private static final Logger LOG = LoggerFactory.getLogger(JdbcDrivers.class);

    @Override
    public void bundleChanged(BundleEvent event) {
        Bundle bundle = event.getBundle();
        boolean starts = event.getType() == BundleEvent.STARTING;
        if ((!starts && event.getType() != BundleEvent.STOPPED)
                || !bundle.getLocation().startsWith(Kernel.PLUGIN_LOCATION)) {
            return;
        }
        ClassLoader plugin = bundle.adapt(BundleWiring.class).getClassLoader();
        if (!hasDrivers(plugin)) {
            return;
        }
        try {
            if (starts) {
                register(plugin);
            } else {
                new DeregistrationLoader(plugin).newDeregistration().run();
            }
        } catch (IOException | ReflectiveOperationException | ServiceConfigurationError | LinkageError e) {
            LOG.warn("A JDBC driver of plug-in {} has failed", bundle.getSymbolicName(), e);
        }
    }

    /**
     * Has {@code DriverManager} do its one search now, with this thread's context class loader. With the plug-in's, it
     * would miss the drivers of a program that embeds the server.
     */
    static void searchClassPathBefore(ClassLoader plugin) {
        if (hasDrivers(plugin)) {
            Object unused = DriverManager.getDrivers();
        }
    }

    private static boolean hasDrivers(@Nullable ClassLoader plugin) {
        return plugin != null && plugin.getResource("META-INF/services/java.sql.Driver") != null;
    }

    private static void register(ClassLoader plugin) {
        // A driver registers itself when its class is initialized.
        ServiceLoader.load(Driver.class, plugin).forEach(driver -> LOG.debug("Found the JDBC driver {}", driver));
    }

    /** {@code DriverManager} lets only code that can see a driver's class remove it, so that code is defined here. */
    private static final class DeregistrationLoader extends ClassLoader {

        DeregistrationLoader(ClassLoader plugin) {
            super(plugin);
        }

        Runnable newDeregistration() throws IOException, ReflectiveOperationException {
            Class<?> original = JdbcDeregistration.class;
            try (InputStream file = requireNonNull(original.getResourceAsStream(original.getSimpleName() + ".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(original.getName(), bytes, 0, bytes.length)
                        .asSubclass(Runnable.class)
                        .getConstructor()
                        .newInstance();
            }
        }
    }
}
