package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other sentinels. A hello only gives an address to contact. A sentinel becomes a peer by sending on the bus. */
final class PeerSentinels {

    private static final Logger LOG = LoggerFactory.getLogger(PeerSentinels.class);

    private static final long HELLO_EXPIRY_MILLIS = 3 * Hello.PERIOD_MILLIS;

    /** Limits the connections that hellos can cause, since any client of a monitored server can publish a hello. */
    private static final int MAX_UNCONFIRMED = 64;

    private static final long WARN_AFTER_MILLIS = 15_000;

    private static final class Unconfirmed {
        final long first = Clock.now();
        long last = first;
        boolean reported;
        Hello hello;

        Unconfirmed(Hello hello) {
            this.hello = hello;
        }
    }

    private final LocalSentinel self;
    private final Map<String, PeerSentinel> byId = new TreeMap<>();

    /** The sentinels that publish hellos, but are silent on the bus. */
    private final Map<Address, Unconfirmed> unconfirmed = new HashMap<>();

    PeerSentinels(LocalSentinel self) {
        this.self = self;
    }

    List<PeerSentinel> all() {
        return List.copyOf(byId.values());
    }

    /** The peers that monitor the primary, sorted by id. */
    List<PeerSentinel> of(MonitoredPrimary monitored) {
        return byId.values().stream()
                .filter(it -> it.names.contains(monitored.name))
                .toList();
    }

    /** How many of the primary's responsive peers have a lower id than this sentinel. */
    long rank(MonitoredPrimary monitored) {
        return of(monitored).stream()
                .filter(it -> it.isPresent() && it.id.compareTo(self.id) < 0)
                .count();
    }

    void addFromConfig(String id, Address address, MonitoredPrimary monitored) {
        if (!id.equals(self.id)) {
            getOrAdd(id, address).names.add(monitored.name);
        }
    }

    /** The hellos of sentinels that monitor the same servers, and have not been heard on the bus. */
    List<Hello> unconfirmedHellos() {
        return unconfirmed.values().stream().map(entry -> entry.hello).toList();
    }

    PeerSentinel getOrAdd(String id, Address address) {
        return byId.computeIfAbsent(id, key -> new PeerSentinel(id, address));
    }

    void remove(String id) {
        byId.remove(id);
    }

    /** The client addresses of all peers, and of the sentinels that are known only by their hellos. */
    Set<Address> addresses() {
        Set<Address> addresses = new HashSet<>(unconfirmed.keySet());
        byId.values().forEach(peer -> addresses.add(peer.address));
        return addresses;
    }

    void dropHellosOf(String id) {
        unconfirmed.values().removeIf(entry -> entry.hello.id().equals(id));
    }

    void expireHellos() {
        unconfirmed.values().removeIf(entry -> Clock.since(entry.last) > HELLO_EXPIRY_MILLIS);
    }

    boolean knows(String id) {
        return byId.containsKey(id);
    }

    void addHello(Hello hello) {
        PeerSentinel known = byId.get(hello.id());
        if ((known != null && known.isPresent())
                || (unconfirmed.size() >= MAX_UNCONFIRMED && !unconfirmed.containsKey(hello.address()))) {
            return;
        }
        Unconfirmed entry = unconfirmed.computeIfAbsent(hello.address(), address -> new Unconfirmed(hello));
        entry.hello = hello;
        entry.last = Clock.now();
        if (!entry.reported && Clock.since(entry.first) > WARN_AFTER_MILLIS) {
            entry.reported = true;
            LOG.warn(
                    "The sentinel at {} is silent on the bus. Check that it can reach port {} here, and has the same password",
                    hello.address(),
                    self.announcedBus().port());
        }
    }
}
