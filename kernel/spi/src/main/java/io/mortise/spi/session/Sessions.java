package io.mortise.spi.session;

import io.mortise.api.Subscription;
import io.mortise.api.command.Reply;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connected clients. Thread-safe. */
public interface Sessions {

    /** Returns all connected clients, oldest first. */
    List<SystemSession> all();

    /** The connected client with that id, or null. */
    @Nullable
    SystemSession find(long id);

    /** Returns the session's subscriptions. No other command may be running. */
    List<Channel> channelsOf(SystemSession session);

    /** Creates a push message. The writer runs inside {@link SystemSession#send}, at most once for each protocol. */
    Message message(Consumer<Reply> writer);

    /** Tells the listener about sessions until the subscription is closed. */
    Subscription listen(SessionListener listener);
}
