package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.session.Session;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Who subscribes to which topics of one kind, looked up from either side. The {@link Broker} guards it. */
final class Topics {

    private final Map<Bytes, Set<Session>> audiences = new LinkedHashMap<>();
    private final Map<Session, Set<Bytes>> interests = new HashMap<>();

    void add(Session session, Bytes name) {
        Bytes kept = name.copy();
        audiences.computeIfAbsent(kept, absent -> new LinkedHashSet<>()).add(session);
        interests.computeIfAbsent(session, absent -> new LinkedHashSet<>()).add(kept);
    }

    void remove(Session session, Bytes name) {
        unlink(audiences, name, session);
        unlink(interests, session, name);
    }

    /** The topics that have a subscriber. */
    Set<Bytes> names() {
        return audiences.keySet();
    }

    /** The sessions that have a subscription. */
    Set<Session> subscribers() {
        return interests.keySet();
    }

    Set<Session> audienceOf(Bytes name) {
        return audiences.getOrDefault(name, Set.of());
    }

    Set<Bytes> interestsOf(Session session) {
        return interests.getOrDefault(session, Set.of());
    }

    private static <K, V> void unlink(Map<K, Set<V>> links, K from, V to) {
        Set<V> linked = links.get(from);
        if (linked != null && linked.remove(to) && linked.isEmpty()) {
            links.remove(from);
        }
    }
}
