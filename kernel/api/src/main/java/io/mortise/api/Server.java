package io.mortise.api;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Guard;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.net.Tls;
import io.mortise.api.session.Users;
import io.mortise.api.setting.Settings;

/** The running server, as extensions see it. Its methods are safe on any thread unless they say otherwise. */
public interface Server {

    /** The version of Redis that clients are told, since they choose their commands by it. */
    String REDIS_VERSION = "7.4.0";

    /** Mortise's version. */
    String version();

    /** The number of databases. */
    int databaseCount();

    /** Whether the server is a cluster node, which has one database and serves only some hash slots. */
    boolean isClustered();

    /** The Redis Cluster hash slot of a key or a shard channel with that name. */
    int slotOf(Bytes name);

    /** The settings of the kernel and of every extension. */
    Settings settings();

    /** The means to open links to other servers, and to encrypt them. */
    Tls tls();

    /** The users that clients log in as. */
    Users users();

    /** Tells the listener about keys until the subscription is closed. Every listener adds to the cost of a command. */
    Subscription listen(KeyListener listener);

    /** Has the guard asked about every command until the subscription is closed, which adds to each one's cost. */
    Subscription guard(Guard guard);

    /** Whether the server is a replica, whose data its primary decides. */
    boolean isReplica();

    /** Tells the extensions that the command has {@linkplain Extension#emptied emptied} every database. */
    void announceEmptied(Call call);

    /** Whether a stop has begun. Long work in {@link Extension#ready} returns early when it has. */
    boolean isStopping();
}
