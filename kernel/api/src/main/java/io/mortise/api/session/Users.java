package io.mortise.api.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;

/** What commands need to know about the server's users. Ask for it anew in each command. */
public interface Users {

    /** The user that a new connection is. */
    String DEFAULT = "default";

    /** Whether there is a user of that name. */
    boolean exists(String name);

    /** Whether a new connection is served without logging in. It may be asked on any thread. */
    boolean isOpen();

    /** Makes the call's session that user's, or throws the error to reply with. */
    void logIn(Call call, Bytes name, Bytes password);

    /** Whether the call's user may have it read keys that the request does not name. */
    boolean mayReadAnyKey(Call call);
}
