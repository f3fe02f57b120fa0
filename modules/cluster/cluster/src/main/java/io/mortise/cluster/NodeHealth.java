package io.mortise.cluster;

import io.mortise.cluster.topology.Node;

/** The clock, and what is known of the nodes' health. These decide when a step is tried, never whether it is safe. */
interface NodeHealth {

    /** A time earlier than every real one. */
    long NEVER = Long.MIN_VALUE / 2;

    /** Milliseconds on a clock that only goes forward. */
    long now();

    /** Whether one exclusive command has blocked this node for a while. No acknowledgements are read meanwhile. */
    boolean isStalled();

    /** When the node last said that it serves as a primary, or {@link #NEVER}. */
    long lastServed(Node node);

    /** The replication offset that the node last reported, or 0. */
    long offsetOf(Node node);
}
