package io.mortise.cluster;

import io.mortise.cluster.topology.Node;

/** The time, and what is known of other nodes' health. It decides when things are tried, never whether they are safe. */
interface Pulse {

    /** Before anything that has happened. */
    long NEVER = Long.MIN_VALUE / 2;

    /** Milliseconds on a clock that only goes forward. */
    long now();

    /** Whether this node has run no commands for a while, and so has heard no acknowledgements either. */
    boolean standsStill();

    /** When the node last said that it serves as a primary, or {@link #NEVER}. */
    long lastServed(Node node);

    /** The replication offset that it last told of, or 0. */
    long offsetOf(Node node);
}
