package io.mortise.host.framework;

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
import org.osgi.framework.wiring.BundleWiring;

/** Installs, starts and uninstalls one plug-in at a time, and checks each step. */
final class PluginLoader {

    private final FelixContainer container;
    private long installations;

    PluginLoader(FelixContainer container) {
        this.container = container;
    }

    /** Installs a verified copy of the jar, so that later changes to the file do not affect the bundle. */
    Bundle install(Path jar) throws PluginRefusedException {
        if (!Files.isRegularFile(jar)) {
            throw new PluginRefusedException("there is no such file");
        }
        Bundle bundle;
        try {
            bundle = installCopy(jar);
        } catch (ZipException | EOFException e) {
            throw new PluginRefusedException("the jar is damaged or not fully copied (" + e.getMessage() + ")", e);
        } catch (IOException e) {
            throw new PluginRefusedException("the jar cannot be copied (" + e + ")", e);
        } catch (BundleException e) {
            throw new PluginRefusedException(BundleErrors.describe(e), e);
        }
        if (bundle.getSymbolicName() == null) {
            uninstall(bundle);
            throw new PluginRefusedException(
                    "the jar is no plug-in: its manifest has no Bundle-SymbolicName. Build a plug-in with Maven and"
                            + " mortise-plugin-parent, which also puts its libraries inside it");
        }
        return bundle;
    }

    private Bundle installCopy(Path jar) throws IOException, BundleException {
        Path copy = Files.copy(jar, container.cache().path().resolve("incoming.jar"), REPLACE_EXISTING);
        try {
            JarFiles.verify(copy);
            // The framework knows a bundle by its location, so each installation of a file needs its own.
            installations++;
            String location = Kernel.PLUGIN_LOCATION + jar.toUri() + "#" + installations;
            if (PluginWithLibraries.appliesTo(copy)) {
                return installWithLibraries(copy, location);
            }
            try (InputStream content = Files.newInputStream(copy)) {
                return container.context().installBundle(location, content);
            }
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private Bundle installWithLibraries(Path copy, String location) throws IOException, BundleException {
        PluginWithLibraries plugin = new PluginWithLibraries(copy.resolveSibling("plugin-" + installations));
        try {
            Bundle bundle = plugin.install(copy, location, container);
            container.closeWith(bundle, plugin);
            return bundle;
        } catch (IOException | BundleException | RuntimeException e) {
            plugin.close();
            throw e;
        }
    }

    /** Starts an installed bundle, and checks that each of its services can be activated. */
    void start(Bundle bundle) throws PluginRefusedException {
        ServiceRegistration<ResolverHookFactory> hook = container
                .context()
                .registerService(ResolverHookFactory.class, triggers -> new IgnoreOtherVersions(bundle), null);
        Thread thread = Thread.currentThread();
        ClassLoader previous = thread.getContextClassLoader();
        try {
            // The components are created on this thread. If the bundle does not resolve, starting it says why.
            if (container.wiring().resolveBundles(List.of(bundle))) {
                ClassLoader loader = bundle.adapt(BundleWiring.class).getClassLoader();
                JdbcDrivers.searchClassPathBefore(loader);
                thread.setContextClassLoader(loader);
            }
            bundle.start();
            requireActivated(bundle);
        } catch (BundleException e) {
            throw new PluginRefusedException(container.describeStart(e, bundle), e);
        } finally {
            thread.setContextClassLoader(previous);
            hook.unregister();
        }
        requireAccepted(bundle);
    }

    private void requireActivated(Bundle bundle) throws PluginRefusedException {
        ServiceReference<?>[] services = bundle.getRegisteredServices();
        if (services != null) {
            for (ServiceReference<?> service : services) {
                // The service is not released. If it had no other user yet, its component would be created twice.
                if (container.context().getService(service) == null) {
                    throw new PluginRefusedException("its component " + service.getProperty("component.name")
                            + " failed to activate, as logged above");
                }
            }
        }
    }

    /** Throws if the kernel has refused one of the bundle's extensions. */
    void requireAccepted(Bundle bundle) throws PluginRefusedException {
        ServiceReference<Kernel> kernel = container.context().getServiceReference(Kernel.class);
        String refusal =
                kernel == null ? null : container.context().getService(kernel).takeRefusal(bundle.getBundleId());
        if (refusal != null) {
            throw new PluginRefusedException(refusal);
        }
    }

    /** Removes the bundle's storage engines from the kernel. Returns false, and removes none, if one holds data. */
    boolean withdrawEngines(Bundle bundle) {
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

    void uninstall(Bundle bundle) {
        container.uninstall(bundle);
    }

    /**
     * Most bundles import the packages that they export. This hook keeps a new version from getting the old one's
     * classes.
     */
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
