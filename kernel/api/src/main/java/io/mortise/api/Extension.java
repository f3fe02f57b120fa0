package io.mortise.api;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.setting.Setting;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The commands, settings and life-cycle callbacks of a plug-in. Implement it in a class that is annotated with
 * {@code @Component}, and override only the methods that you need.
 *
 * <p>The kernel first reads {@link #settings()} and {@link #commands()}, once each, and assigns the configured values
 * to the settings. It then calls {@link #start}, begins to serve the commands, and calls {@link #ready}. When the
 * server shuts down, it calls {@link #drain}, {@link #prepareToStop} and {@link #stop}.
 *
 * <p>In an upgrade, the new version starts before the old one stops. Implement {@link Handover} to pass something on.
 *
 * <p>Handlers run on many threads at once, so the extension's own fields must be thread-safe.
 */
public interface Extension {

    /** Returns the commands to serve. */
    default List<Command> commands() {
        return List.of();
    }

    /**
     * Returns the extension's own data types, the same ones each time. The kernel refuses a bundle whose type has a name
     * that is taken, and finds a type's {@link io.mortise.api.keyspace.RdbCodec} here.
     */
    default List<DataType> dataTypes() {
        return List.of();
    }

    /** Returns the settings to accept. The kernel assigns values to these very instances, so keep them in fields. */
    default List<Setting<?>> settings() {
        return List.of();
    }

    /**
     * Acquires the extension's resources. When the server starts, all extensions are started before a client can
     * connect.
     *
     * @throws StartupException to fail the server's start, or to refuse a plug-in
     */
    default void start(Server server) throws StartupException {}

    /**
     * Does start-up work that needs commands to be served, such as loading data. Clients can already connect. To keep
     * them out until the work is done, install a {@link Guard} in {@link #start}. The server's start is complete when
     * every extension has returned from this method.
     *
     * @throws StartupException to fail the server's start, or to refuse a plug-in
     */
    default void ready() throws StartupException {}

    /**
     * Adds the extension's fields to {@code INFO}. If the method throws, none of its fields are shown.
     *
     * <p>Commands run on other threads meanwhile, and so may other calls of this method. Read only thread-safe state,
     * such as a {@code LongAdder}, and do not wait. Only commands with {@link io.mortise.api.command.Scope#SERVER}
     * never overlap with this call.
     */
    default void report(Report report) {}

    /**
     * Returns a few words on why clients should not be sent to this server now, or null if they can be. The readiness
     * probe shows the text. This is called on any thread while commands run, and must not wait for a lock.
     */
    default @Nullable String notReadyReason() {
        return null;
    }

    /** Resets the extension's counters, for {@code CONFIG RESETSTAT}. No other command runs meanwhile. */
    default void resetStatistics() {}

    /**
     * Called inside a command that has emptied every database, such as {@code FLUSHALL}. No other command runs
     * meanwhile.
     */
    default void emptied(Call call) {}

    /**
     * Starts work that must finish before a shutdown and that needs commands to run, such as waiting for replicas. The
     * method must return at once.
     *
     * <p>Clients' writes are paused until the future completes, so give the future a time limit. A plug-in gets at most
     * 10 seconds. {@code SHUTDOWN ABORT} cancels the future, and {@code SHUTDOWN NOW} skips this method.
     */
    default CompletableFuture<?> drain() {
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Saves whatever must outlast the server, which is about to stop. Do not release resources here: if any extension
     * fails, the server may keep running.
     *
     * <p>No command runs meanwhile, but {@link #ready} may still be running. Plug-ins are called before the data is
     * saved, so this is their last chance to write through a worker of the SPI, on any thread. The method is not called
     * after a script was abandoned half done, because the data then differs from the journal.
     *
     * @throws IOException to refuse the shutdown, unless it is forced. Any other exception from a plug-in is only
     *     logged.
     */
    default void prepareToStop(Saving saving) throws IOException {}

    /**
     * Releases what {@link #start} acquired. None of the extension's commands is running, and none will run again. If
     * the whole server is stopping, the data has already been saved, and further writes are refused.
     */
    default void stop() {}
}
