package io.mortise.host.framework;

import io.mortise.api.host.StartupException;
import io.mortise.spi.Kernel;
import io.mortise.spi.io.FileErrors;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Felix framework. Its bundles share only the API, the SPI and SLF4J with the rest of the JVM. */
final class FelixContainer implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(FelixContainer.class);

    /** The folder of Felix's own files, within the cache. */
    private static final String STORAGE = "felix";

    private final Framework framework;
    private final CacheFolder cache;
    private final BundleConnector connector = new BundleConnector();
    private final Map<Bundle, Closeable> resources = new ConcurrentHashMap<>();

    private FelixContainer(CacheFolder cache, String exports) {
        this.framework = new Felix(configuration(cache, exports), connector);
        this.cache = cache;
    }

    /** Starts an empty framework. The server's arguments are needed only if the temporary directory is not writable. */
    static FelixContainer start(List<String> arguments) throws StartupException {
        FelixContainer container;
        try {
            String exports = SharedPackages.exports();
            CacheFolder cache = CacheFolder.create(() -> ConfiguredDir.in(arguments));
            container = new FelixContainer(cache, exports);
        } catch (IOException e) {
            throw new StartupException("Cannot prepare a temporary folder for bundles: " + e.getMessage(), e);
        }
        try {
            container.framework.start();
        } catch (BundleException e) {
            container.close();
            throw new StartupException("Cannot start the OSGi framework: " + BundleErrors.describe(e), e);
        }
        FrameworkLog.publish(container.context());
        container.context().addBundleListener(new JdbcDrivers());
        return container;
    }

    private static Map<String, Object> configuration(CacheFolder cache, String exports) {
        Map<String, Object> settings = new HashMap<>();
        settings.put(Constants.FRAMEWORK_STORAGE, cache.path().resolve(STORAGE).toString());
        settings.put("felix.cache.locking", "false");
        settings.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, exports);
        // A rebuilt plug-in is installed beside the old one, often with the same version.
        settings.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
        // By default, Felix replaces the JVM's URL handlers, lets bundles see the class path, and leaks threads.
        settings.put("felix.service.urlhandlers", "false");
        settings.put("felix.bootdelegation.implicit", "false");
        settings.put("felix.resolver.parallelism", "1");
        // Netty's native transports and Chronicle Map look up classes that the JDK does not export.
        settings.put(Constants.FRAMEWORK_BOOTDELEGATION, "sun.*,jdk.internal.*");
        // ServiceLoader walks up a class loader's parents to find the JDK's own providers.
        settings.put(Constants.FRAMEWORK_BUNDLE_PARENT, Constants.FRAMEWORK_BUNDLE_PARENT_FRAMEWORK);
        settings.put("felix.log.logger", new FrameworkLog());
        return settings;
    }

    BundleContext context() {
        return framework.getBundleContext();
    }

    FrameworkWiring wiring() {
        return framework.adapt(FrameworkWiring.class);
    }

    CacheFolder cache() {
        return cache;
    }

    /** Starts every jar in the folder. They are read in place, so they must not change while the server runs. */
    void startBundles(Path folder) throws StartupException {
        Map<Bundle, String> installed = new LinkedHashMap<>();
        try {
            for (Path jar : JarFiles.in(folder)) {
                installed.put(install(jar), jar.toString());
            }
        } catch (IOException e) {
            throw new StartupException("Cannot read the bundles in " + folder + ": " + FileErrors.reason(e), e);
        }
        start(installed);
    }

    /** Starts the bundles of {@code mortise-embedded}. */
    void startEmbeddedBundles() throws StartupException {
        Map<Bundle, String> installed = new LinkedHashMap<>();
        Path temporary = cache.path().resolveSibling(".");
        for (Map.Entry<String, ConnectedJar> jar :
                EmbeddedBundles.INSTANCE.open(temporary).entrySet()) {
            try {
                installed.put(install("embedded:" + jar.getKey(), jar.getValue()), jar.getKey());
            } catch (BundleException e) {
                throw new StartupException("Cannot load " + jar.getKey() + ": " + BundleErrors.describe(e), e);
            }
        }
        start(installed);
    }

    private void start(Map<Bundle, String> files) throws StartupException {
        // Resolving all bundles at once is faster. If one does not resolve, starting it reports the reason.
        wiring().resolveBundles(files.keySet());
        for (Bundle bundle : files.keySet()) {
            try {
                if (bundle.getHeaders("").get(Constants.FRAGMENT_HOST) == null) {
                    bundle.start(Bundle.START_TRANSIENT);
                }
            } catch (BundleException e) {
                throw new StartupException("Cannot start " + files.get(bundle) + ": " + describeStart(e, bundle), e);
            }
        }
    }

    private Bundle install(Path jar) throws StartupException {
        try {
            return installFrom("reference:file:" + jar.toUri().getRawPath());
        } catch (BundleException e) {
            throw new StartupException("Cannot load " + jar + ": " + BundleErrors.describe(e), e);
        }
    }

    /** Installs a bundle whose class loader the host makes. */
    Bundle install(String location, ConnectedJar jar) throws BundleException {
        connector.add(location, jar);
        try {
            return installFrom(location);
        } catch (BundleException e) {
            connector.remove(location);
            throw e;
        }
    }

    /**
     * Felix rewrites this counter for each bundle, for a later run that never comes. Linux's ext4 writes a rewritten file
     * to the disk at once, which took a sixth of an embedded server's start. A new file costs nothing like that.
     */
    private Bundle installFrom(String location) throws BundleException {
        boolean unused = cache.path()
                .resolve(STORAGE)
                .resolve("bundle0/bundle.id")
                .toFile()
                .delete();
        return context().installBundle(location);
    }

    /** Has the resource closed once the bundle is gone. */
    void closeWith(Bundle bundle, Closeable resource) {
        resources.put(bundle, resource);
    }

    /** Uninstalls a bundle, and waits until the bundles that imported its packages are rewired or stopped. */
    void uninstall(Bundle bundle) {
        try {
            bundle.uninstall();
        } catch (BundleException e) {
            LOG.warn("Could not uninstall {}", bundle, e);
        }
        CompletableFuture<Void> refreshed = new CompletableFuture<>();
        wiring().refreshBundles(List.of(bundle), event -> refreshed.complete(null));
        refreshed.join();
        release(bundle);
    }

    private void release(Bundle bundle) {
        connector.remove(bundle.getLocation());
        Closeable resource = resources.remove(bundle);
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException e) {
            LOG.warn("Could not release the files of {}", bundle, e);
        }
    }

    /** Says why the bundle did not start. */
    String describeStart(BundleException failure, Bundle bundle) {
        return BundleErrors.describeStart(failure, bundle, context().getBundles());
    }

    Kernel kernel() throws StartupException {
        ServiceReference<Kernel> reference = context().getServiceReference(Kernel.class);
        Kernel kernel = reference == null ? null : context().getService(reference);
        if (kernel == null) {
            throw new StartupException("No bundle provides the kernel: the bundles folder is incomplete");
        }
        return kernel;
    }

    /** Stops every bundle and deletes the cache. */
    @Override
    public void close() {
        try (cache) {
            // Felix refuses to stop a framework whose start has failed, and the wait would never end.
            if (framework.getState() != Bundle.STARTING) {
                framework.stop();
                framework.waitForStop(0);
            }
            resources.keySet().forEach(this::release);
        } catch (BundleException | IOException e) {
            LOG.warn("Could not unload the bundles cleanly", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
