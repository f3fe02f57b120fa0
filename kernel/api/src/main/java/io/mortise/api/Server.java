package io.mortise.api;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Handler;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Indexing;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.keyspace.PersistentState;
import io.mortise.api.net.Shards;
import io.mortise.api.net.Tls;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Settings;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The running server. The kernel implements this interface. Its methods are thread-safe unless they say otherwise. */
public interface Server {

    /** The Redis version that the server reports. Clients use it to decide which commands they can send. */
    String REDIS_VERSION = "8.8.0";

    /** Mortise's version. */
    String version();

    /** The number of databases. */
    int databaseCount();

    /**
     * Returns whether the server is a cluster node. A cluster node has one database, and serves only some hash slots.
     */
    boolean isClustered();

    /** Returns the shards of this node's cluster. Throws an error for the client unless {@link #isClustered}. */
    Shards shards();

    /** Returns the Redis Cluster hash slot of a key or a shard channel. */
    int slotOf(Bytes name);

    /** The settings of the kernel and of every extension. */
    Settings settings();

    /** Returns the TLS configuration, which also creates sockets to other servers. */
    Tls tls();

    /** Returns the ACL users. */
    Users users();

    /**
     * Sends key events to the listener until the subscription is closed. Every listener slows every command a little.
     */
    Subscription listen(KeyListener listener);

    /**
     * Lets the guard check every command until the subscription is closed. Every guard slows every command a little.
     */
    Subscription guard(Guard guard);

    /** Has the indexer index one database, until the result is closed. Every indexer slows every write a little. */
    Indexing index(int database, Indexer indexer);

    /**
     * Runs the action at the time, as a write command that has locked the keys. The keys are its arguments, from position 1
     * on, and its reply is dropped. Timers run one at a time, so the action must not wait.
     *
     * <p>While keys do not expire, timers wait too: on a replica, during loading, and while writes are paused. A timer is not
     * saved, and ends with its bundle. To set timers again after a restart, find their keys with an {@link Indexer}.
     *
     * @param time in Unix milliseconds. A time in the past means as soon as possible.
     * @return completes when the action's changes have been made, or fails with what it threw. Cancel it to drop the timer.
     */
    CompletableFuture<Void> schedule(long time, int database, List<Bytes> keys, Handler action);

    /** Returns the state with that name, which no other bundle should use. It is empty until something is put in it. */
    PersistentState state(String name);

    /** Returns whether the server is a replica. */
    boolean isReplica();

    /** Calls {@link Extension#emptied} on all extensions. A handler calls this after it has emptied every database. */
    void announceEmptied(Call call);

    /**
     * Returns whether a shutdown has begun. Long work in {@link Extension#ready} should check this, and return early.
     */
    boolean isStopping();
}
