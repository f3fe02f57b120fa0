package io.mortise.api.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.KeyFlag;
import java.util.List;

/**
 * The ACL users. The access-control bundle implements this interface and can be replaced at run time, so call
 * {@link io.mortise.api.Server#users} again in each command.
 */
public interface Users {

    /** The user of a new connection. */
    String DEFAULT = "default";

    /** Whether there is a user of that name. */
    boolean exists(String name);

    /** Returns whether a new connection can run commands without authenticating. Thread-safe. */
    boolean isOpen();

    /** Authenticates the calling client as that user, or throws the error to reply with. */
    void logIn(Call call, Bytes name, Bytes password);

    /**
     * Returns whether the calling user may read all keys. Check it before reading keys that the request does not name.
     */
    boolean mayReadAnyKey(Call call);

    /** Returns whether the calling user may read that key, which the request does not name. */
    default boolean mayRead(Call call, Bytes key) {
        return mayReadAnyKey(call);
    }

    /**
     * Returns the {@linkplain io.mortise.api.bytes.Glob patterns} of the keys that the calling user may use in that way. Pass them on
     * with a request to {@linkplain io.mortise.api.net.Shards another shard}, which does not know the user.
     *
     * @param use {@link KeyFlag#ACCESS} to read a key, or a flag such as {@link KeyFlag#DELETE} to write it
     */
    default List<Bytes> keyPatterns(Call call, KeyFlag use) {
        return use == KeyFlag.ACCESS && mayReadAnyKey(call) ? List.of(Bytes.of("*")) : List.of();
    }
}
