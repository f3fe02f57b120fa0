package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** The subscriptions of one kind, indexed by topic and by session. The {@link Broker}'s monitor guards it. */
final class SubscriptionTable {

    private final Map<Bytes, Set<SystemSession>> subscribersByTopic = new LinkedHashMap<>();
    private final Map<SystemSession, Set<Bytes>> topicsBySession = new HashMap<>();

    void add(SystemSession session, Bytes name) {
        Bytes kept = name.copy();
        subscribersByTopic
                .computeIfAbsent(kept, absent -> new LinkedHashSet<>())
                .add(session);
        topicsBySession
                .computeIfAbsent(session, absent -> new LinkedHashSet<>())
                .add(kept);
    }

    void remove(SystemSession session, Bytes name) {
        unlink(subscribersByTopic, name, session);
        unlink(topicsBySession, session, name);
    }

    /** The topics that have a subscriber. */
    Set<Bytes> names() {
        return subscribersByTopic.keySet();
    }

    /** The sessions that have a subscription. */
    Set<SystemSession> subscribers() {
        return topicsBySession.keySet();
    }

    Set<SystemSession> subscribersOf(Bytes name) {
        return subscribersByTopic.getOrDefault(name, Set.of());
    }

    Set<Bytes> topicsOf(SystemSession session) {
        return topicsBySession.getOrDefault(session, Set.of());
    }

    private static <K, V> void unlink(Map<K, Set<V>> links, K from, V to) {
        Set<V> linked = links.get(from);
        if (linked != null && linked.remove(to) && linked.isEmpty()) {
            links.remove(from);
        }
    }
}
