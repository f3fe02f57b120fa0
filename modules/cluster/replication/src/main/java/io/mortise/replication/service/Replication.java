package io.mortise.replication.service;

import io.mortise.api.Subscription;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The server's part in replication, published as a service. It can be used from {@code Extension.start} on.
 *
 * <p>A method that <em>needs the gate</em> is called from a command whose scope is the server, from within
 * {@code Worker.exclusively}, or in {@code Extension.start}. It never waits. The others are safe from anywhere.
 */
public interface Replication {
    /** The server's role and progress. */
    Status status();

    /** Whether the server has loaded the data that it started with. */
    boolean isLoaded();

    /** The replicas that are connected to this server, oldest first. */
    List<Replica> replicas();

    /**
     * Makes this a replica of that server, unless it follows that one already. A primary first closes the connections
     * whose replies still wait for {@linkplain #requireAcknowledgement acknowledgement}, and stops requiring any. Needs
     * the gate.
     */
    void follow(String host, int port);

    /**
     * Makes this a replica without a primary: it refuses writes and keeps its data. Nothing beyond the offset that
     * {@link #status()} then gives is applied or acknowledged. A primary steps down as for {@link #follow}. Needs the
     * gate.
     */
    void detach();

    /**
     * Makes this a primary, if it is not, from which the other replicas can continue without a full sync. Needs the
     * gate.
     */
    void promote();

    /**
     * From now on holds each reply of a primary until all the replicas with these {@linkplain Supervisor#identity()
     * identities} have acknowledged what it could have seen. One that is not connected is waited for. The set replaces
     * the last one, also for the replies that are held already. Needs the gate while the server has never had a
     * replica.
     *
     * <p>Replies also wait while the primary lacks a lease from each of those replicas. A promoted replica takes no
     * write until the lease that it granted has ended, so a replaced primary shows no value that its successor has changed.
     *
     * @param timeoutMillis the silence after which a primary is replaced. The lease is shorter, so that it delays no failover.
     */
    void requireAcknowledgement(Set<String> identities, long timeoutMillis);

    /**
     * Pauses writes, expiry, eviction and pings until the subscription is closed, so that a primary's offset does not
     * change. A primary that holds a lease pauses reads too and returns the lease, so that its successor need not wait.
     * Needs the gate, but closing does not.
     */
    Subscription pauseWrites();

    /**
     * Puts the supervisor in charge until the subscription is closed. {@code REPLICAOF} and {@code FAILOVER} are
     * refused meanwhile, and a replica acknowledges each batch as soon as its own journal has secured it.
     */
    Subscription supervise(Supervisor supervisor);

    /** A server's role, and for a replica the state of its link. */
    enum Role {
        PRIMARY,
        /** A replica with no link to a primary. */
        DISCONNECTED,
        /** A replica that is in a full sync. It still has its old data and offset. */
        SYNCING,
        /** A replica that applies its primary's stream. */
        CONNECTED
    }

    /**
     * A server's state at one moment.
     *
     * @param primary whom it follows or tries to, if anybody
     * @param replicationId names the history that the offset counts in
     * @param offset the bytes of the stream that a primary has produced, or a replica has applied
     */
    record Status(Role role, @Nullable Address primary, String replicationId, long offset) {}

    /** Where a server accepts clients. */
    record Address(String host, int port) {
        @Override
        public String toString() {
            return host + ":" + port;
        }
    }

    /**
     * A connected replica at one moment.
     *
     * @param identity what its supervisor calls it, or empty
     * @param online whether it has finished any full sync, would find that data in its AOF after a
     *     crash, if it keeps one, and has acknowledged an offset on this link
     * @param acknowledged the offset up to which it has this server's stream, or 0 while it is not online
     * @param stopping whether it has begun to shut down, and is no longer to be waited for
     */
    record Replica(String identity, Address address, boolean online, long acknowledged, boolean stopping) {}
}
