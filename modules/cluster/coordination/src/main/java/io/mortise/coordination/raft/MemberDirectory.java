package io.mortise.coordination.raft;

import io.mortise.coordination.Address;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.bus.Bus;
import io.mortise.coordination.bus.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to the members of a group by id. The address at which a member was last seen overrides its address in
 * the roster, until the roster's address changes. Each request names the member that it is meant for, because another
 * member may have taken over the address.
 */
final class MemberDirectory {

    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    /** @param listed the member's address in the roster when it was seen */
    private record SeenAddress(Address address, Address listed) {}

    private final Bus bus;
    private final Supplier<Map<String, Address>> roster;
    private final Map<String, SeenAddress> seenAt = new ConcurrentHashMap<>();
    private final Map<String, Long> lastHeard = new ConcurrentHashMap<>();

    /** Members that Raft knows before the roster does, such as a new leader. */
    private final Map<String, Address> unlisted = new ConcurrentHashMap<>();

    MemberDirectory(Bus bus, Supplier<Map<String, Address>> roster) {
        this.bus = bus;
        this.roster = roster;
    }

    void heard(String id, Address address) {
        locate(id, address);
        lastHeard.put(id, System.nanoTime());
    }

    void locate(String id, Address address) {
        Address listed = roster.get().get(id);
        if (listed == null) {
            unlisted.put(id, address);
        } else {
            seenAt.put(id, new SeenAddress(address, listed));
        }
    }

    boolean heardWithin(String id, Duration time) {
        Long last = lastHeard.get(id);
        return last != null && System.nanoTime() - last < time.toNanos();
    }

    @Nullable
    Address addressOf(String id) {
        Address listed = roster.get().get(id);
        if (listed == null) {
            return unlisted.get(id);
        }
        SeenAddress seen = seenAt.get(id);
        return seen != null && seen.listed().equals(listed) ? seen.address() : listed;
    }

    Map<String, Address> all() {
        Map<String, Address> all = new TreeMap<>();
        roster.get().keySet().forEach(id -> all.compute(id, (key, none) -> addressOf(key)));
        return all;
    }

    CompletableFuture<byte[]> ask(String id, Topic topic, byte[] body) {
        return ask(id, topic, body, TIMEOUT);
    }

    CompletableFuture<byte[]> ask(String id, Topic topic, byte[] body, Duration timeout) {
        Address address = addressOf(id);
        if (address == null || address.host().isEmpty()) {
            return CompletableFuture.failedFuture(new IOException("The address of " + id + " is not known"));
        }
        byte[] addressed = new Encoder().text(id).bytes(body).toArray();
        return bus.ask(address, topic, addressed, timeout).thenApply(Bus.Answer::body);
    }

    byte[] call(String id, Topic topic, byte[] body) throws IOException {
        return Bus.await(ask(id, topic, body));
    }
}
