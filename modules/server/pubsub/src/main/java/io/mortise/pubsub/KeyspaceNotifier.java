package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.spi.session.Sessions;
import java.io.ByteArrayOutputStream;
import java.util.List;

/** Publishes the selected keyspace events. */
record KeyspaceNotifier(KeyspaceEventFlags selection, Broker broker, Sessions sessions) implements KeyListener {

    @Override
    public void event(int database, Key key, EventClass eventClass, String event) {
        if (broker.isIdle() || !selection.includes(eventClass)) {
            return;
        }
        Bytes eventName = Bytes.of(event);
        if (selection.byKey()) {
            publish("keyspace", database, key.name(), eventName);
        }
        if (selection.byEvent()) {
            publish("keyevent", database, eventName, key.name());
        }
    }

    @Override
    public boolean wantsFields() {
        return selection.namesFields();
    }

    /** A name that may hold any byte is preceded by its length, or the channel is left out if it would be ambiguous. */
    @Override
    public void fieldEvent(int database, Key key, String event, List<Bytes> fields) {
        if (broker.isIdle()) {
            return;
        }
        Bytes eventName = Bytes.of(event);
        Bytes list = withLengths(fields);
        if (selection.has('S')) {
            publish("subkeyspace", database, key.name(), join(eventName, "|", list));
        }
        if (selection.has('T')) {
            publish("subkeyevent", database, eventName, join(withLengths(List.of(key.name())), "|", list));
        }
        if (selection.has('I') && key.name().indexOf('\n', 0) < 0) {
            fields.forEach(field -> publish("subkeyspaceitem", database, join(key.name(), "\n", field), eventName));
        }
        if (selection.has('V')) {
            publish("subkeyspaceevent", database, join(eventName, "|", key.name()), list);
        }
    }

    private void publish(String space, int database, Bytes subject, Bytes message) {
        broker.publish(
                sessions, TopicKind.CHANNEL, join(Bytes.of("__" + space), "@" + database + "__:", subject), message);
    }

    /** Gives {@code 1:a,2:bc} for {@code a} and {@code bc}. */
    private static Bytes withLengths(List<Bytes> names) {
        ByteArrayOutputStream list = new ByteArrayOutputStream();
        for (Bytes name : names) {
            list.writeBytes(Bytes.of((list.size() == 0 ? "" : ",") + name.length() + ":")
                    .toArray());
            list.write(name.array(), name.offset(), name.length());
        }
        return Bytes.wrap(list.toByteArray());
    }

    private static Bytes join(Bytes first, String separator, Bytes second) {
        byte[] joined = new byte[first.length() + separator.length() + second.length()];
        first.copyTo(joined, 0);
        Bytes.of(separator).copyTo(joined, first.length());
        second.copyTo(joined, first.length() + separator.length());
        return Bytes.wrap(joined);
    }
}
