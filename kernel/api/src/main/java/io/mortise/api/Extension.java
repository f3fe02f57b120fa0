package io.mortise.api;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.api.host.StartupException;
import io.mortise.api.setting.Setting;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a bundle adds to the server, published as one Declarative Services component.
 *
 * <p>The kernel reads {@link #settings()} and {@link #commands()} once, gives the settings their configured values,
 * calls {@link #start}, and only then serves the commands.
 */
public interface Extension {

    /** The commands to serve. */
    default List<Command> commands() {
        return List.of();
    }

    /** The settings to accept. They must be the instances that the extension reads. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /**
     * Acquires what the extension needs. At start-up every extension has started before any front end accepts a client.
     *
     * @throws StartupException to end the server's start, or to refuse a bundle that arrives later
     */
    default void start(Server server) throws StartupException {}

    /**
     * Does what needs the commands, such as loading data. At start-up clients are accepted already, so a {@link Guard}
     * put up in {@link #start} has to keep them out; the start is complete when every extension has returned.
     *
     * @throws StartupException to end the server's start, or to refuse a bundle that arrives later
     */
    default void ready() throws StartupException {}

    /** Adds the extension's fields to {@code INFO}; none, if it throws. Other commands run meanwhile, except those with {@link io.mortise.api.command.Scope#SERVER}. */
    default void report(Report report) {}

    /**
     * Why clients should not be sent to this server for now, in a few words, or null. It is asked on any thread, beside
     * running commands, and must not wait for a lock.
     */
    default @Nullable String notReadyReason() {
        return null;
    }

    /** Sets the counters that it reports back to zero. No other command runs meanwhile. */
    default void resetStatistics() {}

    /** Hears, within the command that did it, that every database has been emptied. No other command runs meanwhile. */
    default void emptied(Call call) {}

    /**
     * Begins what has to finish before a stop and needs commands to run, such as a wait for replicas. Clients' writes are
     * parked until the future completes, so give it a time limit; a plug-in gets 10 seconds at most. The future is
     * cancelled by {@code SHUTDOWN ABORT}. {@code SHUTDOWN NOW} skips this step. The method itself must not wait.
     */
    default CompletableFuture<?> drain() {
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Makes safe what must outlast the server, which is about to stop. No command runs meanwhile, but {@link #ready}
     * may still be at work. If any extension fails the server may go on, so release nothing here. It is not called
     * once a command has been abandoned, since the data then differs from the journal.
     *
     * <p>Plug-ins prepare before the data is saved, so this is their last chance to write. Their workers run meanwhile,
     * on any thread.
     *
     * @throws IOException to refuse a stop that is not forced. Any other exception of a plug-in is only logged.
     */
    default void prepareToStop(Saving saving) throws IOException {}

    /**
     * Releases what {@link #start} acquired. None of the extension's commands is running, and none will. If the server
     * is stopping, the data has been saved and a worker's writes are refused.
     */
    default void stop() {}
}
