package io.mortise.cli.cluster;

/**
 * Makes a node refuse writes at once, with {@code NOREPLICAS}, by requiring more replicas than any server has. Unlike a
 * pause, that never ends by itself and keeps no client waiting. The fence is {@code min-replicas-to-write} plus a
 * million, so a later run of the program can recognize it and restore the operator's value.
 */
final class WriteFence {
    private static final String REPLICAS = "min-replicas-to-write";
    private static final String MAX_LAG = "min-replicas-max-lag";
    private static final long OFFSET = 1_000_000;
    private static final long DEFAULT_MAX_LAG = 10;

    private WriteFence() {}

    static boolean isSet(NodeClient node) {
        return setting(node, REPLICAS) >= OFFSET;
    }

    static void set(NodeClient node) {
        long replicas = setting(node, REPLICAS);
        if (setting(node, MAX_LAG) == 0) {
            // A lag of 0 turns the other setting off, so 0 replicas is the value to restore.
            node.require("CONFIG", "SET", REPLICAS, OFFSET);
            node.require("CONFIG", "SET", MAX_LAG, DEFAULT_MAX_LAG);
        } else if (replicas < OFFSET) {
            node.require("CONFIG", "SET", REPLICAS, OFFSET + replicas);
        }
    }

    static void lift(NodeClient node) {
        long replicas = setting(node, REPLICAS);
        if (replicas >= OFFSET) {
            node.require("CONFIG", "SET", REPLICAS, replicas - OFFSET);
        }
    }

    private static long setting(NodeClient node, String name) {
        return node.require("CONFIG", "GET", name).elements().get(1).integer();
    }
}
