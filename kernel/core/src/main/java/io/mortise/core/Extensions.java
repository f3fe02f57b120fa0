package io.mortise.core;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Server;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Authority;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Setting;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.core.dispatch.Dispatch;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.table.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extensions that are being served, oldest first. Each change rebuilds the command table and the settings. */
final class Extensions {

    private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);
    private static final long PLUGIN_DRAIN_SECONDS = 10;

    private final Server server;
    private final Dispatch dispatch;
    private final SettingRegistry settings;
    private final PatientLocks locks;
    private final Custody custody;
    private final Owners owners;
    private final FailureLog failures = new FailureLog(Extensions.class);
    private final List<Contribution> active = new CopyOnWriteArrayList<>();

    Extensions(Server server, Dispatch dispatch, SettingRegistry settings, Databases databases) {
        this.server = server;
        this.dispatch = dispatch;
        this.settings = settings;
        this.locks = new PatientLocks(new Locks(databases.gate()));
        this.owners = databases.owners();
        this.custody = new Custody(server);
    }

    Users users() {
        return custody.users();
    }

    /** Starts the extensions that are there from the beginning, whose settings have their values. */
    synchronized void startAll(List<Contribution> contributions) throws StartupException {
        for (Contribution contribution : contributions) {
            try {
                contribution.checkAgainst(active);
                start(contribution);
            } catch (StartupException e) {
                contribution.leaveOut(e);
                unsubscribe(contribution.extension());
            }
        }
        publish();
        Renames.check(settings, dispatch.table().declared());
    }

    synchronized void readyAll() throws StartupException {
        for (Contribution contribution : active) {
            try {
                ready(contribution);
            } catch (StartupException e) {
                contribution.leaveOut(e);
                remove(contribution.extension());
            }
        }
    }

    /** Starts an extension that arrives while the server runs. */
    synchronized void add(Contribution contribution) throws StartupException {
        contribution.checkAgainst(active);
        settings.carryOver(contribution.settings());
        try {
            start(contribution);
            publish();
            ready(contribution);
        } catch (Throwable e) {
            remove(contribution.extension());
            throw e;
        }
    }

    synchronized void remove(Extension extension) {
        for (Contribution contribution : List.copyOf(active)) {
            if (contribution.extension().equals(extension)) {
                active.remove(contribution);
                publishRemoval();
                stop(contribution);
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
        for (Contribution contribution : active) {
            try {
                CompletableFuture<?> drain =
                        requireNonNull(contribution.extension().drain());
                drains.add(
                        contribution.isDispensable() ? drain.orTimeout(PLUGIN_DRAIN_SECONDS, TimeUnit.SECONDS) : drain);
            } catch (Throwable e) {
                failures.failed("Bundle " + contribution.bundleName() + " failed in drain", e);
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
        dispatch.lendGateToPlugins(() -> plugins.set(prepare(Contribution::isDispensable, saving)));
        dispatch.setWorkerWritesEnded(true);
        boolean prepared = prepare(contribution -> !contribution.isDispensable(), saving) && plugins.get();
        dispatch.setWorkerWritesEnded(prepared || force);
        return prepared;
    }

    private boolean prepare(Predicate<Contribution> selected, Saving saving) {
        boolean prepared = true;
        for (Contribution contribution : active.stream().filter(selected).toList()) {
            try {
                contribution.extension().prepareToStop(saving);
            } catch (IOException | UncheckedIOException e) {
                LOG.error("Bundle {} could not prepare for the stop: {}", contribution.bundleName(), e.toString());
                prepared = false;
            } catch (Throwable e) {
                LOG.error("Bundle {} could not prepare for the stop: {}", contribution.bundleName(), e.toString(), e);
                prepared &= contribution.isDispensable(); // A plug-in's bug must not keep the server from stopping.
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
        for (Contribution contribution : active) {
            try {
                call.accept(contribution.extension());
            } catch (Throwable e) {
                failures.failed("Bundle " + contribution.bundleName() + " failed in " + method, e);
            }
        }
    }

    static List<Setting<?>> settingsOf(List<Contribution> contributions) {
        return contributions.stream()
                .flatMap(contribution -> contribution.settings().stream())
                .toList();
    }

    /** Ends the registrations that a bundle has left open, once its last extension has gone. */
    private void unsubscribe(Extension gone) {
        ClassLoader loader = loaderOf(gone);
        if (active.stream().noneMatch(other -> loader.equals(loaderOf(other.extension())))) {
            owners.of(loader).stopped();
        }
    }

    private static ClassLoader loaderOf(Extension extension) {
        return extension.getClass().getClassLoader();
    }

    private static void ready(Contribution contribution) throws StartupException {
        try {
            contribution.extension().ready();
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("Bundle " + contribution.bundleName() + " failed to get ready: " + e, e);
        }
    }

    private void start(Contribution contribution) throws StartupException {
        owners.of(loaderOf(contribution.extension())).starting(contribution.isDispensable());
        try {
            contribution.extension().start(server);
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("Bundle " + contribution.bundleName() + " failed to start: " + e, e);
        }
        active.add(contribution);
        if (contribution.isDispensable()) {
            settings.markAsOfPlugin(contribution.settings());
        }
    }

    private static void stop(Contribution contribution) {
        try {
            contribution.extension().stop();
        } catch (Throwable e) {
            LOG.error("Bundle {} failed to stop", contribution.bundleName(), e);
        }
    }

    /** A removal cannot be refused, so if no authority can take charge, none has it. */
    private void publishRemoval() {
        StartupException failure = swap(true);
        if (failure != null) {
            LOG.error("No bundle could take charge of the access rules", failure);
        }
    }

    private void publish() throws StartupException {
        StartupException failure = swap(false);
        if (failure != null) {
            throw failure;
        }
    }

    /**
     * Swaps the table under the gate, so that no command of the old one is still running afterwards. Returns why the
     * newest authority could not take charge, or null.
     */
    private @Nullable StartupException swap(boolean afterRemoval) {
        Map<String, Command> byName = new HashMap<>();
        active.forEach(contribution -> contribution.commands().forEach(command -> byName.put(command.name(), command)));
        Table table = new Table(byName.values()).renamed(Renames.in(settings));
        Authority newest = active.stream()
                .map(Contribution::extension)
                .filter(Authority.class::isInstance)
                .map(Authority.class::cast)
                .reduce((older, newer) -> newer)
                .orElse(null);
        AtomicReference<@Nullable StartupException> failure = new AtomicReference<>();
        locks.withGate(() -> {
            Table before = dispatch.table();
            dispatch.serve(table);
            try {
                custody.passTo(newest);
            } catch (StartupException e) {
                failure.set(e);
                if (!afterRemoval) {
                    dispatch.serve(before); // Its AUTH knows no users, and must not run even once.
                    return;
                }
                custody.vacate();
            }
            settings.declare(settingsOf(active));
        });
        return failure.get();
    }
}
