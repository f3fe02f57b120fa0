package io.mortise.sentinel;

import java.util.function.BiFunction;
import io.mortise.coordination.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One named primary and its replicas, as this sentinel sees them. */
final class Watch {

    final String name;
    final Map<Address, Instance> replicas = new LinkedHashMap<>();
    final FailoverStatus failover;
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

    private final LocalSentinel self;
    private final Events events;
    private final Scripts scripts;
    private final LoopSignals loop;
    private final BiFunction<Watch, Address, Instance> newInstance;

    Watch(String name, Address address, Policy policy, FailoverStatus failover, LocalSentinel self, Events events, Scripts scripts, LoopSignals loop, BiFunction<Watch, Address, Instance> newInstance) {
        this.failover = failover;
        this.self = self;
        this.events = events;
        this.scripts = scripts;
        this.loop = loop;
        this.newInstance = newInstance;
        this.name = name;
        this.policy = policy;
        primary = newInstance.apply(this, address);
        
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
        replicas.put(address, newInstance.apply(this, address));
        loop.changed();
        return true;
    }

    /** Takes the outcome of a failover, unless a later one is known. A colleague may tell of it before the group does. */
    void adopt(Address address, long epoch) {
        if (epoch <= configEpoch) {
            return;
        }
        configEpoch = epoch;
        knownEpoch = Math.max(knownEpoch, epoch);
        self.noteEpoch(epoch);
        loop.changed();
        Instance old = primary;
        if (address.equals(old.address)) {
            return;
        }
        Instance known = replicas.remove(address);
        primary = known != null ? known : newInstance.apply(this, address);
        replicas.put(old.address, old);
        switched = Clock.now();
        agreedDownSince = Clock.NEVER;
        instances().forEach(instance -> instance.probe.refresh());
        String move = Events.spell(old.address) + " " + Events.spell(address);
        events.warn("+switch-master", name + " " + move, policy);
        replicas.values().forEach(replica -> events.notice("+slave", replica));
        scripts.run(
                policy.text(Policy.RECONFIG_SCRIPT),
                List.of((name + " " + (failover.led(epoch) ? "leader" : "observer") + " start " + move).split(" ")));
    }

    /** Forgets the replicas, and what was seen of the primary. Those that are still there are found again. */
    void reset() {
        close();
        replicas.clear();
        primary = newInstance.apply(this, primary.address);
        agreedDownSince = Clock.NEVER;
        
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
