package io.mortise.api.command;

/** The version of RESP that a client speaks. */
public enum Protocol {
    RESP2,
    RESP3
}
