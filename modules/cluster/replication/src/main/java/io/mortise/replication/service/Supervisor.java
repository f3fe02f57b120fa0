package io.mortise.replication.service;

import org.jspecify.annotations.Nullable;

/** Decides a server's role in place of an operator. It is called on many threads, and must not wait for the gate. */
public interface Supervisor {
    /** The name, one word, by which this server announces itself to its primary. It is read for each new link. */
    String identity();

    /**
     * The error for a replica that asks for a sync, or null to serve it. Its identity is empty if it announced none.
     */
    default @Nullable String syncRefusal(String identity) {
        return null;
    }

    /**
     * Whether that replica may have a full sync now. A replica that is short of memory drops its data for a full sync.
     */
    default boolean allowsFullSync(String identity) {
        return true;
    }

    /**
     * Called when the role or the link has changed, or a replica has connected, disconnected or come online. It is not
     * called when an offset changes, or when the data of a full sync has been saved.
     */
    default void changed() {}
}
