package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Who subscribes to which topics of one kind, looked up from either side. The {@link Broker} guards it. */
final class Topics {

    private final Map<Bytes, Set<SystemSession>> audiences = new LinkedHashMap<>();
    private final Map<SystemSession, Set<Bytes>> interests = new HashMap<>();

    void add(SystemSession session, Bytes name) {
        Bytes kept = name.copy();
        audiences.computeIfAbsent(kept, absent -> new LinkedHashSet<>()).add(session);
        interests.computeIfAbsent(session, absent -> new LinkedHashSet<>()).add(kept);
    }

    void remove(SystemSession session, Bytes name) {
        unlink(audiences, name, session);
        unlink(interests, session, name);
    }

    /** The topics that have a subscriber. */
    Set<Bytes> names() {
        return audiences.keySet();
    }

    /** The sessions that have a subscription. */
    Set<SystemSession> subscribers() {
        return interests.keySet();
    }

    Set<SystemSession> audienceOf(Bytes name) {
        return audiences.getOrDefault(name, Set.of());
    }

    Set<Bytes> interestsOf(SystemSession session) {
        return interests.getOrDefault(session, Set.of());
    }

    private static <K, V> void unlink(Map<K, Set<V>> links, K from, V to) {
        Set<V> linked = links.get(from);
        if (linked != null && linked.remove(to) && linked.isEmpty()) {
            links.remove(from);
        }
    }
}
