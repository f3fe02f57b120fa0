package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** One named primary and its replicas, as this sentinel sees them. */
final class MonitoredPrimary {

    final String name;
    final Map<Address, MonitoredServer> replicas = new LinkedHashMap<>();
    final FailoverStatus failover;
    volatile PrimaryOptions policy;
    MonitoredServer primary;

    /** The epoch of the failover that promoted the primary, or 0. */
    long configEpoch;

    /** Decisions up to this epoch are ignored: they have been applied, or concern an earlier use of the name. */
    long knownEpoch;

    long switched = Clock.now();
    long objectivelyDownSince = Clock.NEVER;

    /** Whether this sentinel has heard its own hello, and so would have heard any other's. */
    boolean receivedOwnHello;

    private final LocalSentinel self;
    private final SentinelEvents events;
    private final ScriptRunner scripts;
    private final LoopSignals loop;
    private final BiFunction<MonitoredPrimary, Address, MonitoredServer> newServer;

    MonitoredPrimary(
            String name,
            Address address,
            PrimaryOptions policy,
            FailoverStatus failover,
            LocalSentinel self,
            SentinelEvents events,
            ScriptRunner scripts,
            LoopSignals loop,
            BiFunction<MonitoredPrimary, Address, MonitoredServer> newServer) {
        this.failover = failover;
        this.self = self;
        this.events = events;
        this.scripts = scripts;
        this.loop = loop;
        this.newServer = newServer;
        this.name = name;
        this.policy = policy;
        primary = newServer.apply(this, address);
    }

    List<MonitoredServer> servers() {
        return Stream.concat(Stream.of(primary), replicas.values().stream()).toList();
    }

    boolean isObjectivelyDown() {
        return objectivelyDownSince != Clock.NEVER;
    }

    /** Returns whether the replica is new. */
    boolean addReplica(Address address) {
        if (address.equals(primary.address) || replicas.containsKey(address)) {
            return false;
        }
        replicas.put(address, newServer.apply(this, address));
        loop.changed();
        return true;
    }

    /**
     * Applies the outcome of a failover, unless a later one is known. A peer may report it before the Raft log does.
     */
    void adopt(Address address, long epoch) {
        if (epoch <= configEpoch) {
            return;
        }
        configEpoch = epoch;
        knownEpoch = Math.max(knownEpoch, epoch);
        self.advanceEpoch(epoch);
        loop.changed();
        MonitoredServer old = primary;
        if (address.equals(old.address)) {
            return;
        }
        MonitoredServer known = replicas.remove(address);
        primary = known != null ? known : newServer.apply(this, address);
        replicas.put(old.address, old);
        switched = Clock.now();
        objectivelyDownSince = Clock.NEVER;
        servers().forEach(server -> server.probe.refresh());
        String move = SentinelEvents.format(old.address) + " " + SentinelEvents.format(address);
        events.warn("+switch-master", name + " " + move, policy);
        replicas.values().forEach(replica -> events.notice("+slave", replica));
        scripts.run(
                policy.text(PrimaryOptions.RECONFIG_SCRIPT),
                List.of((name + " " + (failover.led(epoch) ? "leader" : "observer") + " start " + move).split(" ")));
    }

    /** Forgets the replicas, and what was seen of the primary. Those that are still there are found again. */
    void reset() {
        close();
        replicas.clear();
        primary = newServer.apply(this, primary.address);
        objectivelyDownSince = Clock.NEVER;
    }

    void close() {
        servers().forEach(MonitoredServer::close);
    }

    /** The primary's name and address, as events show them. */
    @Override
    public String toString() {
        return name + " " + SentinelEvents.format(primary.address);
    }
}
