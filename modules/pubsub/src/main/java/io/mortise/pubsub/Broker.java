package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.session.Channel;
import io.mortise.api.session.Message;
import io.mortise.api.session.Session;
import io.mortise.api.session.SessionListener;
import io.mortise.api.session.Sessions;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds every subscription, and passes messages to the subscribers' mailboxes.
 *
 * <p>Publishers come on many threads. A message is posted to its whole audience under this monitor, which puts all
 * messages in one order; the sockets are written later, outside it, by each subscriber's own thread.
 */
final class Broker implements SessionListener {

    private final Topics channels = new Topics();
    private final Topics patterns = new Topics();
    private final Topics shardChannels = new Topics();
    private volatile boolean idle = true;

    /** Returns the count that the confirmation shows. */
    synchronized int subscribe(Session session, Kind kind, Bytes name) {
        topics(kind).add(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Returns the count that the confirmation shows. */
    synchronized int unsubscribe(Session session, Kind kind, Bytes name) {
        topics(kind).remove(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Ends all of the session's subscriptions, without a word to it. */
    @Override
    public void forget(Session session) {
        if (session.isSubscriber()) {
            for (Kind kind : Kind.values()) {
                interestsOf(session, kind).forEach(name -> unsubscribe(session, kind, name));
            }
        }
    }

    @Override
    public List<Channel> channelsOf(Session session) {
        return Stream.of(Kind.values())
                .flatMap(kind ->
                        interestsOf(session, kind).stream().map(name -> new Channel(name, kind == Kind.PATTERN)))
                .toList();
    }

    /** Ends the subscriptions to the shard channels that fail the test, and tells the subscribers. */
    synchronized void keepShardChannels(Sessions sessions, Predicate<Bytes> test) {
        for (Bytes name : names(Kind.SHARD_CHANNEL)) {
            for (Session session : test.test(name) ? List.<Session>of() : List.copyOf(shardChannels.audienceOf(name))) {
                int left = unsubscribe(session, Kind.SHARD_CHANNEL, name);
                session.send(sessions.message(reply -> {
                    reply.push(3);
                    reply.bulk(Kind.SHARD_CHANNEL.word("unsubscribe"));
                    reply.bulk(name);
                    reply.integer(left);
                }));
            }
        }
    }

    /** Channels and patterns are counted together, and shard channels apart. */
    synchronized int subscriptionCount(Session session, Kind kind) {
        return kind == Kind.SHARD_CHANNEL
                ? shardChannels.interestsOf(session).size()
                : channels.interestsOf(session).size()
                        + patterns.interestsOf(session).size();
    }

    /** Whether nobody subscribes to anything. It takes no lock. */
    boolean isIdle() {
        return idle;
    }

    /** Publishes on a channel or a shard channel, and returns the number of deliveries. */
    int publish(Sessions sessions, Kind kind, Bytes channel, Bytes payload) {
        if (idle) {
            return 0;
        }
        synchronized (this) {
            int deliveries = deliver(sessions, kind, channel, channel, payload);
            if (kind == Kind.CHANNEL) {
                for (Bytes pattern : patterns.names()) {
                    if (Glob.matches(pattern, channel)) {
                        deliveries += deliver(sessions, Kind.PATTERN, pattern, channel, payload);
                    }
                }
            }
            return deliveries;
        }
    }

    synchronized List<Bytes> interestsOf(Session session, Kind kind) {
        return List.copyOf(topics(kind).interestsOf(session));
    }

    synchronized List<Bytes> names(Kind kind) {
        return List.copyOf(topics(kind).names());
    }

    synchronized int topicCount(Kind kind) {
        return topics(kind).names().size();
    }

    synchronized int audienceSize(Kind kind, Bytes name) {
        return topics(kind).audienceOf(name).size();
    }

    synchronized Set<Session> subscribers() {
        return Stream.of(channels, patterns, shardChannels)
                .flatMap(topics -> topics.subscribers().stream())
                .collect(Collectors.toSet());
    }

    private int deliver(Sessions sessions, Kind kind, Bytes topic, Bytes channel, Bytes payload) {
        Set<Session> audience = topics(kind).audienceOf(topic);
        Message message = sessions.message(reply -> {
            reply.push(kind == Kind.PATTERN ? 4 : 3);
            reply.bulk(kind.word("message"));
            if (kind == Kind.PATTERN) {
                reply.bulk(topic);
            }
            reply.bulk(channel);
            reply.bulk(payload);
        });
        for (Session session : audience) {
            session.send(message);
        }
        return audience.size();
    }

    private void changed(Session session, Kind kind) {
        int count = topics(kind).interestsOf(session).size();
        session.attributes().put(kind.word("sub"), Integer.toString(count));
        session.setSubscriber(
                subscriptionCount(session, Kind.CHANNEL) + subscriptionCount(session, Kind.SHARD_CHANNEL) > 0);
        idle = channels.names().isEmpty()
                && patterns.names().isEmpty()
                && shardChannels.names().isEmpty();
    }

    private Topics topics(Kind kind) {
        return switch (kind) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD_CHANNEL -> shardChannels;
        };
    }
}
