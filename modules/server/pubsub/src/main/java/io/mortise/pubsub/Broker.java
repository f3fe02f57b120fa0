package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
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
    synchronized int subscribe(SystemSession session, Kind kind, Bytes name) {
        topics(kind).add(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Returns the count that the confirmation shows. */
    synchronized int unsubscribe(SystemSession session, Kind kind, Bytes name) {
        topics(kind).remove(session, name);
        changed(session, kind);
        return subscriptionCount(session, kind);
    }

    /** Ends all of the session's subscriptions, without a word to it. */
    @Override
    public void resetOrClosed(SystemSession session) {
        if (session.isSubscriber()) {
            for (Kind kind : Kind.values()) {
                interestsOf(session, kind).forEach(name -> unsubscribe(session, kind, name));
            }
        }
    }

    @Override
    public List<Channel> channelsOf(SystemSession session) {
        return Stream.of(Kind.values())
                .flatMap(kind ->
                        interestsOf(session, kind).stream().map(name -> new Channel(name, kind == Kind.PATTERN)))
                .toList();
    }

    /** Ends the subscriptions to the shard channels that fail the test, and tells the subscribers. */
    synchronized void keepShardChannels(Sessions sessions, Predicate<Bytes> test) {
        for (Bytes name : names(Kind.SHARD_CHANNEL)) {
            for (SystemSession session :
                    test.test(name) ? List.<SystemSession>of() : List.copyOf(shardChannels.audienceOf(name))) {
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
    synchronized int subscriptionCount(SystemSession session, Kind kind) {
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
        return address(sessions, kind, channel, payload, Broker::send);
    }

    /**
     * Like {@link #publish}, for a part of a transaction or script. The message goes to those who subscribe now, but
     * only once all the writes around it are in the journal, and after the events of those before it.
     */
    int publishAfterJournal(Call call, Kind kind, Bytes channel, Bytes payload) {
        if (idle) {
            return 0;
        }
        SystemSession publisher = SystemSession.of(call);
        return address(SystemServer.of(call).sessions(), kind, channel.copy(), payload.copy(), (audience, message) -> {
            List<SystemSession> chosen = List.copyOf(audience);
            long bytes = (long) Long.BYTES * chosen.size() + channel.length() + payload.length();
            SystemCall.of(call).afterJournal(bytes, () -> sendLate(publisher, chosen, message));
        });
    }

    synchronized List<Bytes> interestsOf(SystemSession session, Kind kind) {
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

    synchronized Set<SystemSession> subscribers() {
        return Stream.of(channels, patterns, shardChannels)
                .flatMap(topics -> topics.subscribers().stream())
                .collect(Collectors.toSet());
    }

    /** Hands each of a publication's messages to the courier, with its audience, and counts the deliveries. */
    private int address(Sessions sessions, Kind kind, Bytes channel, Bytes payload, Courier courier) {
        if (idle) {
            return 0;
        }
        synchronized (this) {
            int deliveries = deliver(sessions, kind, channel, channel, payload, courier);
            if (kind == Kind.CHANNEL) {
                for (Bytes pattern : patterns.names()) {
                    if (Glob.matches(pattern, channel)) {
                        deliveries += deliver(sessions, Kind.PATTERN, pattern, channel, payload, courier);
                    }
                }
            }
            return deliveries;
        }
    }

    private int deliver(Sessions sessions, Kind kind, Bytes topic, Bytes channel, Bytes payload, Courier courier) {
        Set<SystemSession> audience = topics(kind).audienceOf(topic);
        if (audience.isEmpty()) {
            return 0;
        }
        Message message = sessions.message(reply -> {
            reply.push(kind == Kind.PATTERN ? 4 : 3);
            reply.bulk(kind.word("message"));
            if (kind == Kind.PATTERN) {
                reply.bulk(topic);
            }
            reply.bulk(channel);
            reply.bulk(payload);
        });
        courier.take(audience, message);
        return audience.size();
    }

    private static void send(Set<SystemSession> audience, Message message) {
        for (SystemSession session : audience) {
            session.send(message);
        }
    }

    /** A subscriber may have said {@code RESET} beside a busy script, and would take the message for a reply. */
    private synchronized void sendLate(SystemSession publisher, List<SystemSession> audience, Message message) {
        for (SystemSession session : audience) {
            if (session.isSubscriber() || session.equals(publisher)) {
                session.send(message);
            }
        }
    }

    private void changed(SystemSession session, Kind kind) {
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

    private interface Courier {
        /** The audience is valid only during the call. */
        void take(Set<SystemSession> audience, Message message);
    }
}
