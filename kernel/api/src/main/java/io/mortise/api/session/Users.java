package io.mortise.api.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;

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
}
