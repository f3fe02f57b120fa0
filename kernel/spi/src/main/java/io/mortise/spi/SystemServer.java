package io.mortise.spi;

import io.mortise.api.Extension;
import io.mortise.api.Report;
import io.mortise.api.Saving;
import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.net.Shards;
import io.mortise.spi.command.CommandObserver;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.memory.Memory;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SessionInput;
import io.mortise.spi.session.SessionSocket;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.Worker;
import io.mortise.spi.snapshot.Snapshots;
import io.mortise.spi.statistics.ServerStatistics;
import io.mortise.spi.storage.NamedState;
import io.mortise.spi.storage.StagedDatabases;
import io.mortise.spi.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Server} with the methods that system bundles need. Every {@code Server} from the kernel implements this
 * interface. Its methods are thread-safe unless they say otherwise.
 */
public interface SystemServer extends Server {

    /** The server that runs the command. */
    static SystemServer of(Call call) {
        return (SystemServer) call.server();
    }

    /** Returns {@code standalone}, {@code cluster}, or the name of a {@link ServerModeProvider}'s mode. */
    default String mode() {
        return isClustered() ? "cluster" : "standalone";
    }

    /** Returns false if a {@link ServerModeProvider} has chosen a mode. */
    default boolean holdsData() {
        return true;
    }

    /** How requests are routed, or null unless the server was started with {@code cluster-enabled yes}. */
    @Nullable
    Routing routing();

    @Override
    default Shards shards() {
        Routing routing = routing();
        if (routing == null) {
            throw new CommandException("ERR This instance has cluster support disabled");
        }
        return routing.router().shards();
    }

    /** The commands being served now. */
    CommandTable commands();

    /** The connected clients. */
    Sessions sessions();

    /**
     * Serves a client whose socket the bundle owns, such as a WebSocket. Unlike a {@link #worker}, it gets an ordinary
     * session: it has to log in, and every access rule and limit applies. The session ends when the bundle stops.
     *
     * @return null if the server does not accept clients yet, or is stopping
     */
    @Nullable
    SessionInput connect(SessionSocket socket);

    /** The limits on memory. */
    Memory memory();

    /** The ordered record of every write. */
    Journal journal();

    /** Reports every command to the observer, until the subscription is closed. */
    Subscription observe(CommandObserver observer);

    /** Pauses each client whose next request or transaction matches the rule, until the subscription is closed. */
    Subscription pauseClients(BiPredicate<Command, Arguments> rule);

    /** Stops the deletion of expired keys until the subscription is closed. Reads still treat those keys as missing. */
    Subscription suspendExpiry();

    /** Makes the server a replica until the subscription is closed. It then neither deletes expired keys nor evicts. */
    Subscription actAsReplica();

    /** Opens empty stores that can later replace all the data. Requires {@link Scope#SERVER}. */
    StagedDatabases stageDatabases();

    /** Sets the counters of the kernel and of every extension back to zero. Requires {@link Scope#SERVER}. */
    void resetStatistics();

    /** Returns the means to read all the data, for saving or for a full sync. */
    Snapshots snapshots();

    /** The stores that hold the databases. */
    Storage storage();

    /** Opens a worker for a background thread. Inside a handler, use {@link SystemCall#worker} instead. */
    Worker worker(Worker.Purpose purpose);

    /**
     * Collects the {@code INFO} fields of every extension. It waits for a running {@link Scope#SERVER} command.
     * Commands on keys keep running meanwhile.
     */
    void report(Report report);

    /**
     * Returns why clients should not be sent here now, or null. It never waits. See {@link Extension#notReadyReason}.
     */
    @Nullable
    String notReadyReason();

    /**
     * Calls {@link Extension#prepareToStop} on all extensions, refuses all later writes, and begins to stop. Requires
     * {@link Scope#SERVER}. While another command is {@linkplain SystemCall#declareBusy busy}, this throws that
     * command's error, unless nothing is to be saved.
     *
     * @param force whether to stop even if an extension fails to prepare
     * @return false if the server keeps running, for a reason that is logged
     */
    boolean shutDown(Saving saving, boolean force);

    /**
     * Waits for {@link Extension#drain} of all extensions, and then calls {@link #shutDown}. Requires
     * {@link Scope#SERVER}. The caller must release that scope before it waits for the result.
     */
    CompletableFuture<Boolean> drainAndShutDown(Saving saving, boolean force);

    /** Cancels every {@link #drainAndShutDown} that is still waiting. Returns whether there was one. */
    boolean abortShutdown();

    /** The kernel's counters. */
    ServerStatistics statistics();

    @Override
    NamedState state(String name);

    /** Returns the entries of every state that has any, by the state's name. */
    Map<String, Map<String, Bytes>> states();

    /** Replaces the entries of all states, without journalling that. Requires {@link Scope#SERVER}. */
    void replaceStates(Map<String, Map<String, Bytes>> states);

    /** Returns the data type with that name, if an extension declares it now. */
    @Nullable
    DataType dataType(String name);

    /** Returns the bundles that are being served and that stand in for Redis modules. */
    List<RedisModule> modules();

    /** Returns the names of the commands that the bundle with that symbolic name declares. */
    Set<String> commandsOf(String bundleName);
}
