package io.mortise.spi.routing;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.net.Shards;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which requests a cluster node serves. A bundle implements it. It is called on many threads while the
 * request's locks are held. It is never called for a worker's request, or for a request without keys.
 */
public interface Router {

    /**
     * Returns whether this node serves every request for the slot. It is called for each command, so it must be very
     * cheap.
     */
    boolean serves(int slot);

    /**
     * Called before a thread runs a batch of requests. A router that needs the time can read the clock here, once for
     * all.
     */
    default void batchStarting() {}

    /** Returns how long a command, such as {@code MIGRATE}, may wait for another server while it holds locks. */
    default long maxRemoteWaitMillis() {
        return Long.MAX_VALUE;
    }

    /**
     * Returns the error for the request, such as {@code MOVED}, or null to run it. It is called if {@link #serves} does
     * not settle it.
     */
    @Nullable
    String redirection(RoutedRequest request);

    /** Returns whether clients may subscribe to the slot's shard channels on this node. */
    boolean hasChannels(int slot);

    /** Forwards a message that a client has published on this node to the other nodes. The bytes are views. */
    void published(SystemSession session, boolean sharded, Bytes channel, Bytes message);

    /** Begins an attempt to migrate keys of the slot to another server. The keys stay locked until the attempt ends. */
    Transfer transfer(int slot);

    /** Returns what {@link io.mortise.api.Server#shards} gives to plug-ins. */
    default Shards shards() {
        throw new CommandException("ERR This cluster node cannot ask other shards");
    }

    /** One attempt to move keys. */
    interface Transfer {
        /** Returns a request that the target must accept before any key is sent on the connection, or an empty list. */
        List<Bytes> handshake();

        /** Records that the target may now hold copies of keys that also remain on this node. */
        void markCopiesOnTarget();
    }
}
