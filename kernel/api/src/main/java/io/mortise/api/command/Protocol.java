package io.mortise.api.command;

/** The version of RESP that a client speaks. */
public enum Protocol {
    /** The protocol of a new connection. */
    RESP2,
    /** The protocol after {@code HELLO 3}. It adds maps, sets, doubles and push messages. */
    RESP3
}
