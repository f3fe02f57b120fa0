package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Setting;
import io.mortise.core.bundle.ContextLoader;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.core.command.CommandRegistry;
import io.mortise.core.command.KernelCommandTable;
import io.mortise.core.execution.Guards;
import io.mortise.core.lock.BlockingLocks;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.GateLoan;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.spi.RedisModule;
import io.mortise.spi.SystemServer;
import io.mortise.spi.access.AccessProvider;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extensions that are being served, oldest first. Each change rebuilds the command table and the settings. */
final class ExtensionRegistry {

    private static final Logger LOG = LoggerFactory.getLogger(ExtensionRegistry.class);
    private static final long PLUGIN_DRAIN_SECONDS = 10;

    private final SystemServer server;
    private final CommandRegistry commands;
    private final Guards guards;
    private final GateLoan gateLoan;
    private final SettingRegistry settings;
    private final BlockingLocks locks;
    private final AclHandoff aclHandoff;
    private final Owners owners;
    private final Runnable retryBlockedCommands;
    private final Handovers handovers = new Handovers();
    private final FailureLog failures = new FailureLog(ExtensionRegistry.class);
    private final List<InstalledExtension> active = new CopyOnWriteArrayList<>();
    private volatile Map<String, DataType> dataTypes = Map.of();
    private volatile List<RedisModule> modules = List.of();

    /** {@code retryBlockedCommands} is run with no lock held. */
    ExtensionRegistry(
            SystemServer server,
            CommandRegistry commands,
            Guards guards,
            GateLoan gateLoan,
            SettingRegistry settings,
            Gate gate,
            Owners owners,
            Runnable retryBlockedCommands) {
        this.retryBlockedCommands = retryBlockedCommands;
        this.server = server;
        this.commands = commands;
        this.guards = guards;
        this.gateLoan = gateLoan;
        this.settings = settings;
        this.locks = new BlockingLocks(new ThreadLocks(gate));
        this.owners = owners;
        this.aclHandoff = new AclHandoff(server);
    }

    @Nullable
    DataType dataType(String name) {
        return dataTypes.get(name);
    }

    List<RedisModule> modules() {
        return modules;
    }

    Set<String> commandsOf(String bundleName) {
        return active.stream()
                .filter(installed -> installed.bundleName().equals(bundleName))
                .flatMap(installed -> installed.commands().stream())
                .map(Command::name)
                .collect(Collectors.toUnmodifiableSet());
    }

    Users users() {
        return aclHandoff.users();
    }

    /** Starts the extensions that are there from the beginning, whose settings have their values. */
    synchronized void startAll(List<InstalledExtension> all) throws StartupException {
        for (InstalledExtension installed : all) {
            try {
                installed.checkAgainst(active);
                start(installed);
                handovers.follow(active);
            } catch (StartupException e) {
                if (active.remove(installed)) {
                    stop(installed);
                }
                installed.leaveOut(e);
                unsubscribe(installed.extension());
            }
        }
        publish();
        CommandRenames.check(settings, commands.table().declared());
    }

    synchronized void readyAll() throws StartupException {
        for (InstalledExtension installed : active) {
            try {
                ready(installed);
            } catch (StartupException e) {
                installed.leaveOut(e);
                remove(installed.extension());
            }
        }
    }

    /** Starts an extension that arrives while the server runs. */
    synchronized void add(InstalledExtension installed) throws StartupException {
        installed.checkAgainst(active);
        settings.carryOver(installed.settings());
        try {
            start(installed);
            publish();
            ready(installed);
        } catch (Throwable e) {
            remove(installed.extension());
            throw e;
        }
        retryBlockedCommands.run(); // The timers that would have woken them end with the old version.
    }

    synchronized void remove(Extension extension) {
        for (InstalledExtension installed : List.copyOf(active)) {
            if (installed.extension().equals(extension)) {
                active.remove(installed);
                publishRemoval();
                stop(installed);
            }
        }
        unsubscribe(extension);
    }

    /** Stops every extension, newest first. No command may be running. */
    synchronized void stopAll() {
        while (!active.isEmpty()) {
            stop(active.remove(active.size() - 1));
        }
    }

    /** Has every extension begin to drain. */
    List<CompletableFuture<?>> drain() {
        List<CompletableFuture<?>> drains = new ArrayList<>();
        for (InstalledExtension installed : active) {
            try (ContextLoader unused = enter(installed)) {
                CompletableFuture<?> drain =
                        requireNonNull(installed.extension().drain());
                drains.add(installed.isDispensable() ? drain.orTimeout(PLUGIN_DRAIN_SECONDS, TimeUnit.SECONDS) : drain);
            } catch (Throwable e) {
                failures.failed("Bundle " + installed.bundleName() + " failed in drain", e);
            }
        }
        return drains;
    }

    /**
     * Has every extension prepare, and tells whether all could. The caller holds the gate. Plug-ins go first, so that
     * what they write is saved. Workers' later writes are refused, unless the server goes on.
     *
     * @param force whether the server stops even if an extension could not prepare
     */
    boolean prepareToStop(Saving saving, boolean force) {
        AtomicBoolean plugins = new AtomicBoolean();
        gateLoan.during(() -> plugins.set(prepare(InstalledExtension::isDispensable, saving)));
        guards.setWorkerWritesEnded(true);
        boolean prepared = prepare(installed -> !installed.isDispensable(), saving) && plugins.get();
        guards.setWorkerWritesEnded(prepared || force);
        return prepared;
    }

    private boolean prepare(Predicate<InstalledExtension> selected, Saving saving) {
        boolean prepared = true;
        for (InstalledExtension installed : active.stream().filter(selected).toList()) {
            try (ContextLoader unused = enter(installed)) {
                installed.extension().prepareToStop(saving);
            } catch (IOException | UncheckedIOException e) {
                LOG.error("Bundle {} could not prepare for the stop: {}", installed.bundleName(), e.toString());
                prepared = false;
            } catch (Throwable e) {
                LOG.error("Bundle {} could not prepare for the stop: {}", installed.bundleName(), e.toString(), e);
                prepared &= installed.isDispensable(); // A plug-in's bug must not keep the server from stopping.
            }
        }
        return prepared;
    }

    /** Like {@link #prepareToStop}, for a stop that is under way and that nothing can refuse. */
    synchronized boolean prepareForForcedStop(Saving saving) {
        AtomicBoolean prepared = new AtomicBoolean();
        locks.withGate(() -> prepared.set(prepareToStop(saving, true)));
        return prepared.get();
    }

    void announceEmptied(Call call) {
        tellEach("emptied", extension -> extension.emptied(call));
    }

    void resetStatistics() {
        tellEach("resetStatistics", Extension::resetStatistics);
    }

    void report(Report report) {
        tellEach("report, so INFO leaves its fields out", extension -> {
            BufferedReport fields = new BufferedReport(report);
            extension.report(fields);
            fields.flush();
        });
    }

    /** The reason of the oldest extension that has one, or null. */
    @Nullable
    String notReadyReason() {
        List<@Nullable String> reasons = new ArrayList<>();
        tellEach("notReadyReason", extension -> reasons.add(extension.notReadyReason()));
        return reasons.stream().filter(Objects::nonNull).findFirst().orElse(null);
    }

    private void tellEach(String method, Consumer<Extension> call) {
        for (InstalledExtension installed : active) {
            try (ContextLoader unused = enter(installed)) {
                call.accept(installed.extension());
            } catch (Throwable e) {
                failures.failed("Bundle " + installed.bundleName() + " failed in " + method, e);
            }
        }
    }

    static List<Setting<?>> settingsOf(List<InstalledExtension> all) {
        return all.stream().flatMap(installed -> installed.settings().stream()).toList();
    }

    /** Ends the registrations that a bundle has left open, once its last extension has gone. */
    private void unsubscribe(Extension gone) {
        ClassLoader loader = loaderOf(gone);
        if (active.stream().noneMatch(other -> loader.equals(loaderOf(other.extension())))) {
            owners.of(loader).stopped();
        }
    }

    private static @Nullable ContextLoader enter(InstalledExtension installed) {
        return ContextLoader.enter(ContextLoader.of(installed.extension()));
    }

    private static ClassLoader loaderOf(Extension extension) {
        return extension.getClass().getClassLoader();
    }

    private static void ready(InstalledExtension installed) throws StartupException {
        try (ContextLoader unused = enter(installed)) {
            installed.extension().ready();
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("Bundle " + installed.bundleName() + " failed to get ready: " + e, e);
        }
    }

    private void start(InstalledExtension installed) throws StartupException {
        owners.of(loaderOf(installed.extension())).starting(installed.isDispensable());
        try (ContextLoader unused = enter(installed)) {
            installed.extension().start(server);
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("Bundle " + installed.bundleName() + " failed to start: " + e, e);
        }
        active.add(installed);
        settings.setContextLoader(installed.settings(), ContextLoader.of(installed.extension()));
        if (installed.isDispensable()) {
            settings.markAsOfPlugin(installed.settings());
        }
    }

    private static void stop(InstalledExtension installed) {
        try (ContextLoader unused = enter(installed)) {
            installed.extension().stop();
        } catch (Throwable e) {
            LOG.error("Bundle {} failed to stop", installed.bundleName(), e);
        }
    }

    /** A removal cannot be refused, so if no access provider can take charge, none has it. */
    private void publishRemoval() {
        StartupException failure = swap(true);
        if (failure != null) {
            LOG.error("No bundle could take the place of one that has gone", failure);
        }
    }

    private void publish() throws StartupException {
        StartupException failure = swap(false);
        if (failure != null) {
            throw failure;
        }
    }

    /**
     * Swaps the table under the gate, so that no command of the old one is still running afterwards. Returns why a
     * bundle could not take over, or take charge of the access rules; or null.
     */
    private @Nullable StartupException swap(boolean afterRemoval) {
        Map<String, Command> byName = new HashMap<>();
        active.forEach(installed -> installed.commands().forEach(command -> byName.put(command.name(), command)));
        KernelCommandTable table = new KernelCommandTable(byName.values()).renamed(CommandRenames.in(settings));
        Map<String, DataType> typesByName = new HashMap<>();
        active.forEach(installed -> installed.dataTypes().forEach(type -> typesByName.put(type.name(), type)));
        AccessProvider newest = active.stream()
                .map(InstalledExtension::extension)
                .filter(AccessProvider.class::isInstance)
                .map(AccessProvider.class::cast)
                .reduce((older, newer) -> newer)
                .orElse(null);
        AtomicReference<@Nullable StartupException> failure = new AtomicReference<>();
        locks.withGate(() -> {
            try {
                handovers.follow(active);
            } catch (StartupException e) {
                failure.set(e);
                if (!afterRemoval) {
                    return;
                }
            }
            KernelCommandTable before = commands.table();
            commands.serve(table);
            try {
                aclHandoff.passTo(newest);
            } catch (StartupException e) {
                failure.set(e);
                if (!afterRemoval) {
                    commands.serve(before); // Its AUTH knows no users, and must not run even once.
                    return;
                }
                aclHandoff.vacate();
            }
            settings.declare(settingsOf(active));
            dataTypes = typesByName;
            modules = RedisModuleHeader.modulesOf(active);
        });
        return failure.get();
    }
}
