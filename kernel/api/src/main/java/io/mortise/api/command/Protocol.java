package io.mortise.api.command;

/** The version of RESP that a client speaks. */
public enum Protocol {
    /** What a connection starts with. */
    RESP2,
    /** What {@code HELLO 3} chooses: it adds maps, sets, doubles and pushes. */
    RESP3
}
