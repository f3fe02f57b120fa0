package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Saving;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.host.StartupException;
import io.mortise.core.frontend.FrontEnd;
import io.mortise.core.store.EngineRegistry;
import io.mortise.spi.Kernel;
import io.mortise.spi.SystemExtension;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The kernel as a service. It collects what bundles publish, so that no request ever touches the service registry. */
@Component(service = Kernel.class, immediate = true)
public final class KernelComponent implements Kernel {

    private static final Logger LOG = LoggerFactory.getLogger(KernelComponent.class);

    private final String version;
    private final List<InstalledExtension> installed = new ArrayList<>();
    private final EngineRegistry engines = new EngineRegistry();
    private final List<FrontEnd> frontEnds = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final Map<Long, String> refusals = new ConcurrentHashMap<>();
    private volatile @Nullable RunningServer server;
    private volatile boolean failedToSave;

    @Activate
    public KernelComponent(BundleContext context) {
        Version bundle = context.getBundle().getVersion();
        String qualifier = bundle.getQualifier().isEmpty() ? "" : "-" + bundle.getQualifier();
        version = bundle.getMajor() + "." + bundle.getMinor() + "." + bundle.getMicro() + qualifier;
    }

    @Override
    public synchronized void start(List<String> arguments) throws StartupException {
        if (server != null) {
            throw new IllegalStateException("A kernel starts once");
        }
        if (stopRequested.isDone()) {
            throw new StartupException("The server was stopped before it had started");
        }
        if (frontEnds.isEmpty()) {
            throw new StartupException("No front end is installed; the bundle mortise-resp is missing");
        }
        if (engines.installed().isEmpty()) {
            throw new StartupException("No storage engine is installed; the bundle mortise-heap is missing");
        }
        installed.sort(Comparator.comparingLong(InstalledExtension::bundleId));
        KernelInstance instance = new KernelInstance(version, engines, installed, arguments, this::stopSoon);
        RunningServer starting = instance.server();
        CompletableFuture<Void> unused = stopRequested.thenRun(starting.shutdown()::announce);
        instance.start(frontEnds.get(0));
        server = starting;
        if (starting.isStopping()) {
            return;
        }
        LOG.info(
                "Mortise {} {}. Ready to accept connections on port {}",
                version,
                starting.holdsData()
                        ? "with the " + starting.storage().engine(0).name() + " engine"
                        : "as a " + starting.mode(),
                port());
    }

    @Override
    public synchronized int port() {
        return requireNonNull(server, "The server is not running").port();
    }

    @Override
    public boolean withdrawEngines(List<StorageEngine> leaving) {
        return engines.retire(leaving);
    }

    @Deactivate
    @Override
    public void stop() {
        stopRequested.complete(null);
        try {
            stopServer();
        } finally {
            stopped.complete(null);
        }
    }

    @Override
    public boolean shutDown(Saving saving, boolean force) {
        RunningServer running = server;
        if (running != null) {
            return running.shutdown().beginFromOutside(saving, force);
        }
        stop();
        return true;
    }

    @Override
    public boolean drainAndShutDown(Saving saving, boolean force) {
        RunningServer running = server;
        return running != null ? running.shutdown().drainAndBeginFromOutside(saving, force) : shutDown(saving, force);
    }

    @Override
    public OptionalLong dataBytesOnHeap() {
        RunningServer running = server;
        return running == null ? OptionalLong.empty() : running.dataBytesOnHeap();
    }

    @Override
    public boolean hasFailedToSave() {
        return failedToSave;
    }

    @Override
    public @Nullable String takeRefusal(long bundleId) {
        return refusals.remove(bundleId);
    }

    @Override
    public CompletionStage<Void> stopped() {
        return stopped.minimalCompletionStage();
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    synchronized void addExtension(Extension extension, ServiceReference<?> reference) {
        Bundle bundle = reference.getBundle();
        try {
            InstalledExtension added = InstalledExtension.of(extension, bundle.getSymbolicName(), bundle.getBundleId())
                    .withModuleHeader(
                            RedisModuleHeader.parse(bundle.getHeaders("").get(RedisModuleHeader.NAME)));
            boolean isPlugin = bundle.getLocation().startsWith(PLUGIN_LOCATION);
            if (isPlugin) {
                added = added.optional(reason -> refuse(bundle, reason));
            }
            if (server != null && !server.holdsData()) {
                throw new StartupException("A " + server.mode() + " takes no plug-ins");
            } else if (server != null) {
                server.extensions().add(added);
            } else if (isPlugin) {
                added.checkAgainst(installed);
            }
            installed.add(added);
        } catch (StartupException e) {
            refuse(bundle, e);
        } catch (Throwable e) {
            refuse(bundle, new StartupException("Its declarations failed: " + e, e));
        }
    }

    /** The host logs the reason. What was thrown is logged here, for its stack. */
    private void refuse(Bundle bundle, StartupException reason) {
        refusals.putIfAbsent(bundle.getBundleId(), String.valueOf(reason.getMessage()));
        if (reason.getCause() != null) {
            LOG.error("Bundle {} failed", bundle.getSymbolicName(), reason.getCause());
        }
    }

    synchronized void removeExtension(Extension extension) {
        installed.removeIf(each -> each.extension().equals(extension));
        if (server != null) {
            server.extensions().remove(extension);
        }
    }

    /** A plain {@code @Component} publishes a class only under the interfaces that it names itself. */
    @Reference(
            cardinality = ReferenceCardinality.MULTIPLE,
            policy = ReferencePolicy.DYNAMIC,
            target = "(!(objectClass=io.mortise.api.Extension))")
    void addSystemExtension(SystemExtension extension, ServiceReference<?> reference) {
        addExtension(extension, reference);
    }

    void removeSystemExtension(SystemExtension extension) {
        removeExtension(extension);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addEngine(StorageEngine engine) {
        engines.add(engine);
    }

    void removeEngine(StorageEngine engine) {
        engines.remove(engine);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addFrontEnd(FrontEnd frontEnd) {
        frontEnds.add(frontEnd);
    }

    void removeFrontEnd(FrontEnd frontEnd) {
        frontEnds.remove(frontEnd);
    }

    /** A handler cannot wait for the thread that it runs on, so another one does the stopping. */
    private void stopSoon() {
        new Thread(this::stop, "mortise-shutdown").start();
    }

    private synchronized void stopServer() {
        RunningServer stopping = server;
        server = null;
        if (stopping != null) {
            failedToSave = !stopping.stop();
            LOG.info("Mortise has stopped");
        }
    }
}
