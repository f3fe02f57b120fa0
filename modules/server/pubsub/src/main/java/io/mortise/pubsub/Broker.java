package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.spi.SystemCall;
import io.mortise.spi.session.Channel;
import io.mortise.spi.session.Message;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds every subscription, and queues messages for the subscribers.
 *
 * <p>Publishers run on many threads. A message is queued for all its subscribers under this object's monitor, so all
 * subscribers see messages in the same order. Each subscriber's own thread writes to its socket later, outside the
 * monitor.
 */
final class Broker implements SessionListener {

    private final SubscriptionTable channels = new SubscriptionTable();
    private final SubscriptionTable patterns = new SubscriptionTable();
    private final SubscriptionTable shardChannels = new SubscriptionTable();
    private volatile boolean idle = true;

    /** Returns the subscription count for the confirmation message. */
    synchronized int subscribe(SystemSession session, TopicKind kind, Bytes name) {
        topics(kind).add(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Returns the subscription count for the confirmation message. */
    synchronized int unsubscribe(SystemSession session, TopicKind kind, Bytes name) {
        topics(kind).remove(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Ends all of the session's subscriptions, without sending confirmations. */
    @Override
    public void resetOrClosed(SystemSession session) {
        if (session.isSubscriber()) {
            for (TopicKind kind : TopicKind.values()) {
                topicsOf(session, kind).forEach(name -> unsubscribe(session, kind, name));
            }
        }
    }

    @Override
    public List<Channel> channelsOf(SystemSession session) {
        return Stream.of(TopicKind.values())
                .flatMap(kind ->
                        topicsOf(session, kind).stream().map(name -> new Channel(name, kind == TopicKind.PATTERN)))
                .toList();
    }

    /** Ends the subscriptions to the shard channels that fail the test, and tells the subscribers. */
    synchronized void keepShardChannels(Sessions sessions, Predicate<Bytes> test) {
        for (Bytes name : names(TopicKind.SHARD_CHANNEL)) {
            for (SystemSession session :
                    test.test(name) ? List.<SystemSession>of() : List.copyOf(shardChannels.subscribersOf(name))) {
                int left = unsubscribe(session, TopicKind.SHARD_CHANNEL, name);
                session.send(sessions.message(reply -> {
                    reply.push(3);
                    reply.bulk(TopicKind.SHARD_CHANNEL.variantOf("unsubscribe"));
                    reply.bulk(name);
                    reply.integer(left);
                }));
            }
        }
    }

    /** Channels and patterns are counted together, and shard channels apart. */
    synchronized int subscriptionCount(SystemSession session, TopicKind kind) {
        return kind == TopicKind.SHARD_CHANNEL
                ? shardChannels.topicsOf(session).size()
                : channels.topicsOf(session).size() + patterns.topicsOf(session).size();
    }

    /** Whether nobody subscribes to anything. It takes no lock. */
    boolean isIdle() {
        return idle;
    }

    /** Publishes on a channel or a shard channel, and returns the number of deliveries. */
    int publish(Sessions sessions, TopicKind kind, Bytes channel, Bytes payload) {
        return route(sessions, kind, channel, payload, Broker::send);
    }

    /**
     * Like {@link #publish}, for a part of a transaction or script. The message goes to the current subscribers. It is
     * sent once the transaction's writes are in the journal, after the keyspace events of the writes that came before
     * it.
     */
    int publishAfterJournal(SystemCall call, TopicKind kind, Bytes channel, Bytes payload) {
        if (idle) {
            return 0;
        }
        SystemSession publisher = call.session();
        return route(call.server().sessions(), kind, channel.copy(), payload.copy(), (recipients, message) -> {
            List<SystemSession> chosen = List.copyOf(recipients);
            long bytes = (long) Long.BYTES * chosen.size() + channel.length() + payload.length();
            call.afterJournal(bytes, () -> sendLate(publisher, chosen, message));
        });
    }

    synchronized List<Bytes> topicsOf(SystemSession session, TopicKind kind) {
        return List.copyOf(topics(kind).topicsOf(session));
    }

    synchronized List<Bytes> names(TopicKind kind) {
        return List.copyOf(topics(kind).names());
    }

    synchronized int topicCount(TopicKind kind) {
        return topics(kind).names().size();
    }

    synchronized int subscriberCount(TopicKind kind, Bytes name) {
        return topics(kind).subscribersOf(name).size();
    }

    synchronized Set<SystemSession> subscribers() {
        return Stream.of(channels, patterns, shardChannels)
                .flatMap(topics -> topics.subscribers().stream())
                .collect(Collectors.toSet());
    }

    /**
     * Passes the message for the channel, and one for each matching pattern, to the sender. Returns the number of
     * deliveries.
     */
    private int route(Sessions sessions, TopicKind kind, Bytes channel, Bytes payload, Sender sender) {
        if (idle) {
            return 0;
        }
        synchronized (this) {
            int deliveries = deliver(sessions, kind, channel, channel, payload, sender);
            if (kind == TopicKind.CHANNEL) {
                for (Bytes pattern : patterns.names()) {
                    if (Glob.matches(pattern, channel)) {
                        deliveries += deliver(sessions, TopicKind.PATTERN, pattern, channel, payload, sender);
                    }
                }
            }
            return deliveries;
        }
    }

    private int deliver(Sessions sessions, TopicKind kind, Bytes topic, Bytes channel, Bytes payload, Sender sender) {
        Set<SystemSession> recipients = topics(kind).subscribersOf(topic);
        if (recipients.isEmpty()) {
            return 0;
        }
        Message message = sessions.message(reply -> {
            reply.push(kind == TopicKind.PATTERN ? 4 : 3);
            reply.bulk(kind.variantOf("message"));
            if (kind == TopicKind.PATTERN) {
                reply.bulk(topic);
            }
            reply.bulk(channel);
            reply.bulk(payload);
        });
        sender.send(recipients, message);
        return recipients.size();
    }

    private static void send(Set<SystemSession> recipients, Message message) {
        for (SystemSession session : recipients) {
            session.send(message);
        }
    }

    /** Skips a subscriber that sent {@code RESET} during a busy script, since it would take the message for a reply. */
    private synchronized void sendLate(SystemSession publisher, List<SystemSession> recipients, Message message) {
        for (SystemSession session : recipients) {
            if (session.isSubscriber() || session.equals(publisher)) {
                session.send(message);
            }
        }
    }

    private void changed(SystemSession session, TopicKind kind) {
        int count = topics(kind).topicsOf(session).size();
        session.attributes().put(kind.variantOf("sub"), Integer.toString(count));
        session.setSubscriber(
                subscriptionCount(session, TopicKind.CHANNEL) + subscriptionCount(session, TopicKind.SHARD_CHANNEL)
                        > 0);
        idle = channels.names().isEmpty()
                && patterns.names().isEmpty()
                && shardChannels.names().isEmpty();
    }

    private SubscriptionTable topics(TopicKind kind) {
        return switch (kind) {
            case CHANNEL -> channels;
            case PATTERN -> patterns;
            case SHARD_CHANNEL -> shardChannels;
        };
    }

    private interface Sender {
        /** The set of subscribers is valid only during the call. */
        void send(Set<SystemSession> recipients, Message message);
    }
}
