package io.mortise.cli.shell;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Scalar;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a connection is subscribed to, by the server's confirmations. A command of pub/sub has no single reply, but one
 * confirmation for each channel; this tells how many to wait for.
 */
final class Subscriptions {
    /** By the command that subscribes. */
    private final Map<String, Set<ByteString>> channels =
            Map.of("subscribe", new HashSet<>(), "psubscribe", new HashSet<>(), "ssubscribe", new HashSet<>());

    /** Returns the first element of what has the shape of a message or confirmation, and else an empty text. */
    static String kindOf(Reply reply) {
        if (reply instanceof Reply.Aggregate aggregate
                && aggregate.elements().size() >= 3
                && aggregate.elements().get(0) instanceof Scalar first
                && first.text().matches("[ps]?(message|(un)?subscribe)")) {
            return first.text();
        }
        return "";
    }

    /** Returns how many confirmations answer a command with this many arguments; none if it is not of pub/sub. */
    int confirmationsOf(String command, int arguments) {
        Set<ByteString> affected = channels.get(command.replace("unsub", "sub"));
        if (affected == null) {
            return 0;
        }
        return arguments > 0 ? arguments : Math.max(1, affected.size());
    }

    /** Takes note of a confirmation, and ignores a message. */
    void note(String kind, Reply confirmation) {
        Set<ByteString> affected = channels.get(kind.replace("unsub", "sub"));
        if (affected != null) {
            List<ByteString> channel = confirmation.elements().get(1).leaves();
            if (kind.contains("unsub")) {
                channel.forEach(affected::remove);
            } else {
                affected.addAll(channel);
            }
        }
    }

    boolean any() {
        return channels.values().stream().anyMatch(each -> !each.isEmpty());
    }

    void clear() {
        channels.values().forEach(Set::clear);
    }
}
