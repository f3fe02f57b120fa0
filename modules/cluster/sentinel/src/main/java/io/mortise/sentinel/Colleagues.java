package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Peer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The other sentinels. A hello only gives an address to call; one becomes a colleague by speaking on the bus. */
final class Colleagues {

    private static final Logger LOG = LoggerFactory.getLogger(Colleagues.class);

    private static final long LEAD_MILLIS = 3 * Hello.PERIOD_MILLIS;

    /** Bounds the calls that hellos, which any client of a server can publish, bring about. */
    private static final int MOST_LEADS = 64;

    private static final long SUSPICION_MILLIS = 15_000;

    private static final class Lead {
        final long first = Clock.now();
        long last = first;
        boolean reported;
        Hello hello;

        Lead(Hello hello) {
            this.hello = hello;
        }
    }

    private final LocalSentinel self;
    private final Map<String, Colleague> byId = new TreeMap<>();

    /** The sentinels that say hello, but are silent on the bus. */
    private final Map<Address, Lead> leads = new HashMap<>();


    Colleagues(LocalSentinel self) {
        this.self = self;
    }

    List<Colleague> all() {
        return List.copyOf(byId.values());
    }

    /** Those that watch the same name, by id. */
    List<Colleague> of(Watch watch) {
        return byId.values().stream()
                .filter(it -> it.names.contains(watch.name))
                .toList();
    }

    /** How many of those that are present have a lower id than this sentinel. */
    long rank(Watch watch) {
        return of(watch).stream()
                .filter(it -> it.isPresent() && it.id.compareTo(self.id) < 0)
                .count();
    }

    void remember(String id, Address address, Watch watch) {
        if (!id.equals(self.id)) {
            getOrAdd(id, address).names.add(watch.name);
        }
    }

    /** The hellos of sentinels that watch the same servers, and have not been heard on the bus. */
    List<Hello> unheard() {
        return leads.values().stream().map(lead -> lead.hello).toList();
    }

    Colleague getOrAdd(String id, Address address) {
        return byId.computeIfAbsent(id, key -> new Colleague(id, address));
    }

    void remove(String id) {
        byId.remove(id);
    }

    /** The client addresses of all peers, and of the sentinels that are known only by their hellos. */
    Set<Address> addresses() {
        Set<Address> addresses = new HashSet<>(leads.keySet());
        byId.values().forEach(colleague -> addresses.add(colleague.address));
        return addresses;
    }

    void dropHellosOf(String id) {
        leads.values().removeIf(lead -> lead.hello.id().equals(id));
    }

    void expireHellos() {
        leads.values().removeIf(lead -> Clock.since(lead.last) > LEAD_MILLIS);
    }

    boolean knows(String id) {
        return byId.containsKey(id);
    }

    void follow(Hello hello) {
        Colleague known = byId.get(hello.id());
        if ((known != null && known.isPresent())
                || (leads.size() >= MOST_LEADS && !leads.containsKey(hello.address()))) {
            return;
        }
        Lead lead = leads.computeIfAbsent(hello.address(), address -> new Lead(hello));
        lead.hello = hello;
        lead.last = Clock.now();
        if (!lead.reported && Clock.since(lead.first) > SUSPICION_MILLIS) {
            lead.reported = true;
            LOG.warn(
                    "The sentinel at {} is silent on the bus. Check that it can reach port {} here, and has the same password",
                    hello.address(),
                    self.announcedBus().port());
        }
    }

}
