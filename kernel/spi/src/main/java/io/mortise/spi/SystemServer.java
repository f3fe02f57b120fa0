package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Scope;
import io.mortise.spi.command.CommandObserver;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.memory.Memory;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.Worker;
import io.mortise.spi.snapshot.Snapshots;
import io.mortise.spi.statistics.ServerStatistics;
import io.mortise.spi.storage.NamedState;
import io.mortise.spi.storage.StagedDatabases;
import io.mortise.spi.storage.Storage;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The running server, as system bundles see it. Every {@link Server} is one. Its methods are safe on any thread unless they say otherwise. */
public interface SystemServer extends Server {

    /** The server that runs the command. */
    static SystemServer of(Call call) {
        return (SystemServer) call.server();
    }

    /** What kind of server it is: {@code standalone}, {@code cluster}, or what a {@link ServerModeProvider} has made it. */
    default String mode() {
        return isClustered() ? "cluster" : "standalone";
    }

    /** False if a {@link ServerModeProvider} has taken it over. */
    default boolean holdsData() {
        return true;
    }

    /** How requests are routed, or null unless the server was started with {@code cluster-enabled yes}. */
    @Nullable
    Routing routing();

    /** The commands being served now. */
    CommandTable commands();

    /** The connected clients. */
    Sessions sessions();

    /** The limits on memory. */
    Memory memory();

    /** The ordered record of every write. */
    Journal journal();

    /** Shows the observer every command until the subscription is closed. */
    Subscription observe(CommandObserver observer);

    /** Parks every client whose next request, or whose transaction, the rule selects, until the subscription is closed. */
    Subscription pauseClients(BiPredicate<Command, Arguments> rule);

    /** Until the subscription is closed, reads and the background sweep leave expired keys in place, unseen. */
    Subscription suspendExpiry();

    /** Like {@link #suspendExpiry}, which also stops eviction, for a server whose data is another's to decide. */
    Subscription actAsReplica();

    /** Opens empty stores that are to replace all the data. Needs {@link Scope#SERVER}. */
    StagedDatabases stageDatabases();

    /** Sets the counters of the kernel and of every extension back to zero. Needs {@link Scope#SERVER}. */
    void resetStatistics();

    /** The ways to read all the data. */
    Snapshots snapshots();

    /** The stores that hold the databases. */
    Storage storage();

    /** Opens a session for a background thread. Inside a handler use {@link SystemCall#worker} instead. */
    Worker worker(Worker.Purpose purpose);

    /** Collects the {@code INFO} fields of every extension. It waits for a command that has {@link Scope#SERVER}, and stops none. */
    void report(Report report);

    /** Why clients should not be sent here for now, or null. It waits for no command; see {@link Extension#notReadyReason}. */
    @Nullable
    String notReadyReason();

    /**
     * Has the extensions {@linkplain Extension#prepareToStop prepare}, refuses all later writes, and begins an orderly
     * stop. Needs {@link Scope#SERVER}. Beside a {@linkplain SystemCall#declareBusy busy} command it throws that one's error,
     * unless nothing is to be saved.
     *
     * @param force whether to stop even if an extension could not prepare
     * @return false if the server goes on; the log says why
     */
    boolean shutDown(Saving saving, boolean force);

    /**
     * Waits for the extensions to {@linkplain Extension#drain drain}, and then does what {@link #shutDown} does. Needs
     * {@link Scope#SERVER}, which the caller has to release before it waits for the result.
     */
    CompletableFuture<Boolean> drainAndShutDown(Saving saving, boolean force);

    /** Calls off every {@link #drainAndShutDown} that still waits, and tells whether there was one. */
    boolean abortShutdown();

    /** The kernel's counters. */
    ServerStatistics statistics();

    /** The map of that name, which is empty until a bundle puts something in it. */
    NamedState state(String name);
}
