package io.mortise.core;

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
import io.mortise.core.dispatch.Dispatch;
import io.mortise.core.lock.Gate;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.PatientLocks;
import io.mortise.core.setting.SettingRegistry;
import io.mortise.core.table.Table;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The extensions that are being served, oldest first. Each change rebuilds the command table and the settings. */
final class Extensions {

    private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);

    private final Server server;
    private final Dispatch dispatch;
    private final SettingRegistry settings;
    private final PatientLocks locks;
    private final Custody custody;
    private final List<Contribution> active = new CopyOnWriteArrayList<>();

    Extensions(Server server, Dispatch dispatch, SettingRegistry settings, Gate gate) {
        this.server = server;
        this.dispatch = dispatch;
        this.settings = settings;
        this.locks = new PatientLocks(new Locks(gate));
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
        start(contribution);
        try {
            publish();
            ready(contribution);
        } catch (StartupException e) {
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

    /** Has every extension prepare, and tells whether all could. The caller holds the gate. */
    boolean prepareToStop(Saving saving) {
        boolean prepared = true;
        for (Contribution contribution : active) {
            try {
                contribution.extension().prepareToStop(saving);
            } catch (IOException | RuntimeException | LinkageError e) {
                LOG.error("Bundle {} could not prepare for the stop: {}", contribution.bundleName(), e.toString());
                prepared = false;
            }
        }
        return prepared;
    }

    /** Like {@link #prepareToStop}, for a stop that is under way and that nothing can refuse. */
    synchronized boolean prepareForForcedStop(Saving saving) {
        AtomicBoolean prepared = new AtomicBoolean();
        locks.withGate(() -> prepared.set(prepareToStop(saving)));
        return prepared.get();
    }

    void announceEmptied(Call call) {
        active.forEach(contribution -> contribution.extension().emptied(call));
    }

    void resetStatistics() {
        active.forEach(contribution -> contribution.extension().resetStatistics());
    }

    void report(Report report) {
        active.forEach(contribution -> contribution.extension().report(report));
    }

    static List<Setting<?>> settingsOf(List<Contribution> contributions) {
        return contributions.stream()
                .flatMap(contribution -> contribution.settings().stream())
                .toList();
    }

    /**
     * Ends the subscriptions that a bundle has left open, once its last extension has gone. They are known by their class
     * loader, since a handler can subscribe as well as {@link Extension#start}.
     */
    private void unsubscribe(Extension gone) {
        ClassLoader loader = gone.getClass().getClassLoader();
        Predicate<Object> fromBundle = code -> loader.equals(code.getClass().getClassLoader());
        if (active.stream().map(Contribution::extension).noneMatch(fromBundle)) {
            locks.withGate(() -> dispatch.unsubscribe(fromBundle));
        }
    }

    private static void ready(Contribution contribution) throws StartupException {
        try {
            contribution.extension().ready();
        } catch (RuntimeException | LinkageError e) {
            throw new StartupException("Bundle " + contribution.bundleName() + " failed to get ready: " + e, e);
        }
    }

    private void start(Contribution contribution) throws StartupException {
        try {
            contribution.extension().start(server);
        } catch (RuntimeException | LinkageError e) {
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
        } catch (RuntimeException | LinkageError e) {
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
