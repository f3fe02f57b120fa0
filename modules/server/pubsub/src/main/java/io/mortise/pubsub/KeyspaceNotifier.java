package io.mortise.pubsub;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.spi.session.Sessions;
import java.util.Arrays;

/** Publishes the selected keyspace events. */
record KeyspaceNotifier(KeyspaceEventFlags selection, Broker broker, Sessions sessions) implements KeyListener {

    @Override
    public void event(int database, Key key, EventClass eventClass, String event) {
        if (broker.isIdle() || !selection.includes(eventClass)) {
            return;
        }
        Bytes eventName = Bytes.of(event);
        if (selection.byKey()) {
            broker.publish(sessions, TopicKind.CHANNEL, channel("keyspace", database, key.name()), eventName);
        }
        if (selection.byEvent()) {
            broker.publish(sessions, TopicKind.CHANNEL, channel("keyevent", database, eventName), key.name());
        }
    }

    private static Bytes channel(String space, int database, Bytes subject) {
        Bytes prefix = Bytes.of("__" + space + "@" + database + "__:");
        byte[] name = Arrays.copyOf(prefix.array(), prefix.length() + subject.length());
        subject.copyTo(name, prefix.length());
        return Bytes.wrap(name);
    }
}
