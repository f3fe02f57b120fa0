package io.mortise.api;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.cluster.Routing;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandObserver;
import io.mortise.api.command.CommandTable;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Scope;
import io.mortise.api.journal.Journal;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.memory.Memory;
import io.mortise.api.net.Tls;
import io.mortise.api.session.Sessions;
import io.mortise.api.session.Users;
import io.mortise.api.session.Worker;
import io.mortise.api.setting.Settings;
import io.mortise.api.snapshot.Snapshots;
import io.mortise.api.storage.Staging;
import io.mortise.api.storage.Storage;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** The running server, as extensions see it. Its methods are safe on any thread unless they say otherwise. */
public interface Server {

    /** The version of Redis that clients are told, since they choose their commands by it. */
    String REDIS_VERSION = "7.4.0";

    /** Mortise's version. */
    String version();

    /** What kind of server it is: {@code standalone}, {@code cluster}, or what a {@link Specialist} has made it. */
    default String mode() {
        return isClustered() ? "cluster" : "standalone";
    }

    /** False if a {@link Specialist} has taken it over. */
    default boolean holdsData() {
        return true;
    }

    /** The number of databases. */
    int databaseCount();

    /** How requests are routed, or null unless the server was started with {@code cluster-enabled yes}. */
    @Nullable
    Routing routing();

    /** Whether the server is a cluster node, which has one database and serves only some hash slots. */
    default boolean isClustered() {
        return routing() != null;
    }

    /** The commands being served now. */
    CommandTable commands();

    /** The settings of the kernel and of every extension. */
    Settings settings();

    /** The means to open links to other servers, and to encrypt them. */
    Tls tls();

    /** The connected clients. */
    Sessions sessions();

    /** The users that clients log in as. */
    Users users();

    /** The limits on memory. */
    Memory memory();

    /** The ordered record of every write. */
    Journal journal();

    /** Tells the listener about keys until the subscription is closed. Every listener adds to the cost of a command. */
    Subscription listen(KeyListener listener);

    /** Has the guard asked about every command until the subscription is closed, which adds to each one's cost. */
    Subscription guard(Guard guard);

    /** Shows the observer every command until the subscription is closed. */
    Subscription observe(CommandObserver observer);

    /** Parks every client whose next request, or whose transaction, the rule selects, until the subscription is closed. */
    Subscription postpone(BiPredicate<Command, Arguments> rule);

    /** Until the subscription is closed, reads and the background sweep leave expired keys in place, unseen. */
    Subscription suspendExpiry();

    /** Like {@link #suspendExpiry}, which also stops eviction, for a server whose data is another's to decide. */
    Subscription actAsReplica();

    /** Whether a bundle has the server {@linkplain #actAsReplica act as a replica}. */
    boolean isReplica();

    /** Opens empty stores that are to replace all the data. Needs {@link Scope#SERVER}. */
    Staging stage();

    /** Sets the counters of the kernel and of every extension back to zero. Needs {@link Scope#SERVER}. */
    void resetStatistics();

    /** The ways to read all the data. */
    Snapshots snapshots();

    /** The stores that hold the databases. */
    Storage storage();

    /** The source of each function library, by name. They are saved with the data. The map never changes. */
    Map<String, Bytes> libraries();

    /** Replaces all the function libraries. It is not journalled. Needs {@link Scope#SERVER}. */
    void replaceLibraries(Map<String, Bytes> libraries);

    /** Like {@link #replaceLibraries}, for one of them. A null source deletes it. */
    void replaceLibrary(String name, @Nullable Bytes source);

    /** A number that changes whenever the function libraries do, and is 0 before that. */
    long librariesVersion();

    /** Opens a session for a background thread. Inside a handler use {@link Call#worker} instead. */
    Worker worker(Worker.Purpose purpose);

    /** How many changes have been made to the data since the start, replayed ones aside. It may lag by a moment. */
    long changeCount();

    /** Collects the {@code INFO} fields of the kernel and of every extension. Needs {@link Scope#SERVER}. */
    void report(Report report);

    /** Why clients should not be sent here for now, or null. It waits for no command; see {@link Extension#notReadyReason}. */
    @Nullable
    String notReadyReason();

    /** Tells the extensions that the command has {@linkplain Extension#emptied emptied} every database. */
    void announceEmptied(Call call);

    /**
     * Has the extensions {@linkplain Extension#prepareToStop prepare}, refuses all later writes, and begins an orderly
     * stop. Needs {@link Scope#SERVER}. Beside a {@linkplain Call#declareBusy busy} command it throws that one's error,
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

    /** Whether a stop has begun. Long work in {@link Extension#ready} returns early when it has. */
    boolean isStopping();
}
