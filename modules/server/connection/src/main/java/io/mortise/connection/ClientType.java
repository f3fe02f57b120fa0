package io.mortise.connection;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SystemSession;

/** The kinds of client that {@code CLIENT LIST} and {@code CLIENT KILL} can select. */
enum ClientType {
    NORMAL,
    MASTER,
    REPLICA,
    PUBSUB;

    static ClientType named(Bytes name) {
        for (ClientType type : values()) {
            if (name.is(type.name())
                    || (type == REPLICA && name.is("slave"))
                    || (type == MASTER && name.is("primary"))) {
                return type;
            }
        }
        throw CommandException.quoting("ERR Unknown client type '%s'", name);
    }

    boolean includes(SystemSession session) {
        return this == of(session);
    }

    /** A replication link is recognised by its flag in {@code CLIENT LIST}. */
    private static ClientType of(SystemSession session) {
        String flags = Attribute.FLAGS.of(session);
        if (flags.contains("M")) {
            return MASTER;
        }
        if (flags.contains("S")) {
            return REPLICA;
        }
        return session.isSubscriber() ? PUBSUB : NORMAL;
    }
}
