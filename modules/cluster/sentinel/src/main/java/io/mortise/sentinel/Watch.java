package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One named primary and its replicas, as this sentinel sees them. */
final class Watch {

    final String name;
    final Map<Address, Instance> replicas = new LinkedHashMap<>();
    final Failovers failovers;
    volatile Policy policy;
    Instance primary;

    /** The epoch of the failover that made it the primary, or 0. */
    long configEpoch;

    /** Decisions up to this epoch are past: they have been heeded, or were about an earlier use of the name. */
    long knownEpoch;

    long switched = Clock.now();
    long agreedDownSince = Clock.NEVER;

    /** Whether this sentinel has heard its own hello, and so would have heard any other's. */
    boolean hearsItself;

    private final Sentinel sentinel;
    private final Corrections corrections;

    Watch(Sentinel sentinel, String name, Address address, Policy policy) {
        this.sentinel = sentinel;
        this.name = name;
        this.policy = policy;
        primary = new Instance(sentinel, this, address);
        failovers = new Failovers(sentinel, this);
        corrections = new Corrections(sentinel, this);
    }

    List<Instance> instances() {
        return Stream.concat(Stream.of(primary), replicas.values().stream()).toList();
    }

    boolean isAgreedDown() {
        return agreedDownSince != Clock.NEVER;
    }

    /** Returns whether it is new. */
    boolean addReplica(Address address) {
        if (address.equals(primary.address) || replicas.containsKey(address)) {
            return false;
        }
        replicas.put(address, new Instance(sentinel, this, address));
        sentinel.changed();
        return true;
    }

    /** One turn of the sentinel's loop. */
    void advance() {
        Decision decision = sentinel.decisions.about(name);
        heed(decision);
        instances().forEach(Instance::observe);
        if (primary.info.isPrimary()) {
            for (Address address : primary.info.replicas()) {
                if (addReplica(address)) {
                    sentinel.events.notice("+slave", String.valueOf(replicas.get(address)));
                }
            }
        }
        countOpinions();
        failovers.advance(decision);
        corrections.advance(decision);
        boolean eventful = primary.isDown() || decision.isOpen() || !primary.info.isPrimary();
        for (Instance instance : instances()) {
            boolean settled = instance.isPrimary() || (instance.follows(primary) && instance.info.isLinked());
            instance.probe.alert = eventful || !settled;
        }
    }

    private void heed(Decision decision) {
        sentinel.noteEpoch(decision.epoch());
        if (decision.configEpoch() > knownEpoch) {
            adopt(decision.primary(), decision.configEpoch());
        }
    }

    /** Takes the outcome of a failover, unless a later one is known. A colleague may tell of it before the group does. */
    void adopt(Address address, long epoch) {
        if (epoch <= configEpoch) {
            return;
        }
        configEpoch = epoch;
        knownEpoch = Math.max(knownEpoch, epoch);
        sentinel.noteEpoch(epoch);
        sentinel.changed();
        Instance old = primary;
        if (address.equals(old.address)) {
            return;
        }
        Instance known = replicas.remove(address);
        primary = known != null ? known : new Instance(sentinel, this, address);
        replicas.put(old.address, old);
        switched = Clock.now();
        agreedDownSince = Clock.NEVER;
        instances().forEach(instance -> instance.probe.refresh());
        String move = Events.spell(old.address) + " " + Events.spell(address);
        sentinel.events.warn("+switch-master", name + " " + move, this);
        replicas.values().forEach(replica -> sentinel.events.notice("+slave", replica));
        sentinel.scripts.run(
                policy.text(Policy.RECONFIG_SCRIPT),
                List.of((name + " " + (failovers.led(epoch) ? "leader" : "observer") + " start " + move).split(" ")));
    }

    private void countOpinions() {
        long agreeing = primary.isDown()
                ? 1
                        + sentinel.colleagues.of(this).stream()
                                .filter(it -> it.findsDown(this))
                                .count()
                : 0;
        boolean agreed = agreeing >= policy.quorum();
        if (agreed != isAgreedDown()) {
            agreedDownSince = agreed ? Clock.now() : Clock.NEVER;
            String count = agreed ? " #quorum " + agreeing + "/" + policy.quorum() : "";
            sentinel.events.warn(agreed ? "+odown" : "-odown", primary + count, this);
        }
    }

    /** Forgets the replicas, and what was seen of the primary. Those that are still there are found again. */
    void reset() {
        close();
        replicas.clear();
        primary = new Instance(sentinel, this, primary.address);
        agreedDownSince = Clock.NEVER;
        failovers.abandon();
    }

    void close() {
        instances().forEach(instance -> instance.probe.close());
    }

    /** As events name it. */
    @Override
    public String toString() {
        return name + " " + Events.spell(primary.address);
    }
}
