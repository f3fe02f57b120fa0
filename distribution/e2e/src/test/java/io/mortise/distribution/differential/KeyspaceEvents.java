package io.mortise.distribution.differential;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.testkit.Peer;
import java.util.List;

/** A subscriber to all keyspace events on each server. */
final class KeyspaceEvents {

    private final ServerPair subscribers;

    /** With Redis 8.8, the events for overwritten keys and for the fields of hashes are compared too. */
    KeyspaceEvents(ServerPair subscribers, Peer reference) {
        this.subscribers = subscribers;
        subscribers.require(
                "CONFIG", "SET", "notify-keyspace-events", reference == Peer.REDIS_8_8 ? "KEAnocT" : "KEAn");
        subscribers.require("PSUBSCRIBE", "__*keyevent@*");
    }

    /** Throws a {@link ReplyMismatch} unless the servers have raised the same events since the last call. */
    void verify(Request cause) {
        ServerPair.Backlog backlog = subscribers.drain();
        if (!backlog.expected().equals(backlog.actual())) {
            throw new ReplyMismatch(cause, describe(backlog.expected()), describe(backlog.actual()));
        }
    }

    /** Drops the events so far. */
    void skip() {
        subscribers.drain();
    }

    private static String describe(List<Reply> messages) {
        return "events "
                + messages.stream()
                        .map(Reply::leaves)
                        .map(parts -> parts.get(2).text().replace("__keyevent", "") + " " + parts.get(3))
                        .toList();
    }
}
