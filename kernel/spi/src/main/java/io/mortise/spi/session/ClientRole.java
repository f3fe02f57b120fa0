package io.mortise.spi.session;

/** What a connection is used for. Only a {@link #NORMAL} client is closed when it has been idle for too long. */
public enum ClientRole {
    /** An ordinary client. */
    NORMAL,
    /** A client that has sent {@code MONITOR}. */
    MONITOR,
    /** A replica of this server. The {@code replica} class of {@code client-output-buffer-limit} applies to it. */
    REPLICA,
    /** This server's link to its primary. */
    PRIMARY
}
