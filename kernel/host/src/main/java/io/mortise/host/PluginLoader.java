package io.mortise.host;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.mortise.api.engine.StorageEngine;
import io.mortise.spi.Kernel;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one plug-in through the framework's life cycle, with the checks that a stranger's jar needs. */
final class PluginLoader {

    private static final Logger LOG = LoggerFactory.getLogger(PluginLoader.class);

    private final Container container;
    private long installations;

    PluginLoader(Container container) {
        this.container = container;
    }

    /** Installs a checked copy of the jar, so that what happens to the file later cannot hurt the bundle. */
    Bundle install(Path jar) throws PluginRefusal {
        if (!Files.isRegularFile(jar)) {
            throw new PluginRefusal("there is no such file");
        }
        Bundle bundle;
        try {
            bundle = installCopy(jar);
        } catch (ZipException | EOFException e) {
            throw new PluginRefusal("the jar is damaged or not fully copied (" + e.getMessage() + ")", e);
        } catch (IOException e) {
            throw new PluginRefusal("the jar cannot be copied (" + e + ")", e);
        } catch (BundleException e) {
            throw new PluginRefusal(Causes.describe(e), e);
        }
        if (bundle.getSymbolicName() == null) {
            uninstall(bundle);
            throw new PluginRefusal("the jar is no bundle: its manifest has no Bundle-SymbolicName");
        }
        return bundle;
    }

    private Bundle installCopy(Path jar) throws IOException, BundleException {
        Path copy = Files.copy(jar, container.cache().path().resolve("incoming.jar"), REPLACE_EXISTING);
        try (InputStream content = Files.newInputStream(copy)) {
            Jars.verify(copy);
            // The framework knows a bundle by its location, so each installation of a file needs its own.
            installations++;
            String location = Kernel.PLUGIN_LOCATION + jar.toUri() + "#" + installations;
            return container.context().installBundle(location, content);
        } finally {
            Files.delete(copy);
        }
    }

    /** Starts an installed bundle, and makes sure that each service it publishes can be had. */
    void start(Bundle bundle) throws PluginRefusal {
        ServiceRegistration<ResolverHookFactory> hook = container
                .context()
                .registerService(ResolverHookFactory.class, triggers -> new IgnoreOtherVersions(bundle), null);
        try {
            bundle.start();
        } catch (BundleException e) {
            throw new PluginRefusal(Causes.describe(e), e);
        } finally {
            hook.unregister();
        }
        ServiceReference<?>[] services = bundle.getRegisteredServices();
        if (services != null) {
            for (ServiceReference<?> service : services) {
                // The service is not given back, which would have a component that has no other user yet built twice.
                if (container.context().getService(service) == null) {
                    throw new PluginRefusal("its component " + service.getProperty("component.name")
                            + " failed to activate, as logged above");
                }
            }
        }
        requireAccepted(bundle);
    }

    /** Passes on the kernel's refusal of one of the bundle's extensions. */
    void requireAccepted(Bundle bundle) throws PluginRefusal {
        ServiceReference<Kernel> kernel = container.context().getServiceReference(Kernel.class);
        String refusal =
                kernel == null ? null : container.context().getService(kernel).takeRefusal(bundle.getBundleId());
        if (refusal != null) {
            throw new PluginRefusal(refusal);
        }
    }

    /** Withdraws the bundle's storage engines from the kernel, and tells whether it could: none may hold data. */
    boolean retireEngines(Bundle bundle) {
        BundleContext context = container.context();
        List<StorageEngine> engines = Stream.ofNullable(bundle.getRegisteredServices())
                .flatMap(Arrays::stream)
                .map(context::getService)
                .filter(StorageEngine.class::isInstance)
                .map(StorageEngine.class::cast)
                .toList();
        ServiceReference<Kernel> kernel = context.getServiceReference(Kernel.class);
        return engines.isEmpty() || kernel == null || context.getService(kernel).withdrawEngines(engines);
    }

    /** Stops and removes a bundle, and waits until those that used its packages are wired to others, or stopped. */
    void uninstall(Bundle bundle) {
        try {
            bundle.uninstall();
        } catch (BundleException e) {
            LOG.warn("Could not uninstall {}", bundle, e);
        }
        CompletableFuture<Void> refreshed = new CompletableFuture<>();
        container.wiring().refreshBundles(List.of(bundle), event -> refreshed.complete(null));
        refreshed.join();
    }

    /** Keeps a bundle that imports its own exports, as most do, from getting the classes of the one it replaces. */
    private record IgnoreOtherVersions(Bundle bundle) implements ResolverHook {

        @Override
        public void filterMatches(BundleRequirement requirement, Collection<BundleCapability> candidates) {
            candidates.removeIf(candidate -> isOtherVersion(candidate.getRevision()));
        }

        @Override
        public void filterSingletonCollisions(BundleCapability singleton, Collection<BundleCapability> collisions) {
            collisions.clear();
        }

        @Override
        public void filterResolvable(Collection<BundleRevision> candidates) {}

        @Override
        public void end() {}

        private boolean isOtherVersion(BundleRevision other) {
            return bundle.getSymbolicName().equals(other.getSymbolicName()) && !bundle.equals(other.getBundle());
        }
    }
}
