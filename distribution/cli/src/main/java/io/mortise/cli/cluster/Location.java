package io.mortise.cli.cluster;

/**
 * Where a node runs.
 *
 * @param zone its {@code availability-zone}, or empty
 */
record Location(String zone, String host) {

    /** The largest part of the site that fails together with the node, in words: its zone, or else its host. */
    String domain() {
        return zone.isEmpty() ? hostName() : "Zone " + zone;
    }

    String hostName() {
        return "Host " + host;
    }
}
