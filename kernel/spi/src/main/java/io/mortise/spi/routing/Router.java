package io.mortise.spi.routing;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides which requests a cluster node serves. It is asked on many threads, under the request's locks, and never about
 * a worker's request or one without keys.
 */
public interface Router {

    /** Whether every request for the slot is served. It is asked for each command, so it must be very cheap. */
    boolean serves(int slot);

    /** Requests have been read, and are about to run. This is the moment to look at a clock, once for them all. */
    default void batchStarting() {}

    /** The longest that a command may wait for another server while it holds keys, in milliseconds. */
    default long maxRemoteWaitMillis() {
        return Long.MAX_VALUE;
    }

    /** The error, such as {@code MOVED}, for a request whose slot is not simply served; or null to run it. */
    @Nullable
    String redirection(RoutedRequest request);

    /** Whether clients may listen here on the slot's shard channels. */
    boolean hasChannels(int slot);

    /** Passes a message that the session has published here on to the other nodes. The bytes are views. */
    void published(SystemSession session, boolean sharded, Bytes channel, Bytes message);

    /** Begins an attempt to move keys of the slot to another server. The keys stay locked until it has ended. */
    Transfer transfer(int slot);

    /** One attempt to move keys. */
    interface Transfer {
        /** A request that the target has to accept before any key is sent on that connection; or no words. */
        List<Bytes> handshake();

        /** The target may now hold copies of keys that have stayed here too. */
        void markCopiesOnTarget();
    }
}
