package io.mortise.replication;

import java.util.Set;

/**
 * An in-sync set that sentinels have committed, as {@code INSYNC SET} brings it.
 *
 * @param watcher names the sentinels' group, and what they call the primary. Revisions compare only within one watcher.
 * @param primary the primary's identity, or empty if replication is asynchronous
 * @param enforced whether the sentinels promote only a member. That begins with the first replica that joins.
 * @param replicas the identities of the other members
 */
record AgreedSet(String watcher, long revision, String primary, boolean enforced, Set<String> replicas) {

    static final AgreedSet NONE = new AgreedSet("", -1, "", false, Set.of());

    boolean isOn() {
        return !primary.isEmpty();
    }
}
