package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the sentinels have agreed about the copies of one monitored name. Servers are named by the identities that they
 * report, which change at each restart.
 *
 * @param revision grows with every change
 * @param primary the only server that may acknowledge writes, or empty while replication is asynchronous
 * @param enforced whether only a member may be promoted. That begins when the first replica joins, so that a failover is
 *     possible from the start.
 * @param replicas the other members, with their addresses. Each has every write that the primary has acknowledged.
 */
record InSyncSet(long revision, String primary, Address address, boolean enforced, Map<String, Address> replicas) {

    static final InSyncSet NONE = new InSyncSet(0, "", new Address("", 0), false, Map.of());

    InSyncSet {
        replicas = Map.copyOf(replicas);
    }

    boolean isOn() {
        return !primary.isEmpty();
    }

    /** The primary and the replicas. */
    Map<String, Address> members() {
        Map<String, Address> members = new HashMap<>(replicas);
        members.put(primary, address);
        return members;
    }

    InSyncSet off() {
        return new InSyncSet(revision + 1, "", NONE.address, false, Map.of());
    }

    /** The others have to prove to the new primary that they are in sync with it. */
    InSyncSet withPrimary(String identity, Address at) {
        return new InSyncSet(revision + 1, identity, at, enforced, Map.of());
    }

    InSyncSet withReplicas(Map<String, Address> next) {
        return new InSyncSet(revision + 1, primary, address, enforced || !next.isEmpty(), next);
    }

    Encoder write(Encoder out) {
        out.number(revision).text(primary).address(address).number(enforced ? 1 : 0);
        return out.each(
                new TreeMap<>(replicas).entrySet(), it -> out.text(it.getKey()).address(it.getValue()));
    }

    static InSyncSet read(Decoder in) {
        return new InSyncSet(
                in.number(),
                in.text(),
                in.address(),
                in.number() != 0,
                in.each(() -> Map.entry(in.text(), in.address())).stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }
}
