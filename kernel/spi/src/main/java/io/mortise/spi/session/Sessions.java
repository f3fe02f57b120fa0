package io.mortise.spi.session;

import io.mortise.api.Subscription;
import io.mortise.api.command.Reply;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connected clients. Safe on any thread. */
public interface Sessions {

    /** All of them, oldest first. */
    List<SystemSession> all();

    /** The connected client with that id, or null. */
    @Nullable
    SystemSession find(long id);

    /** What the session is subscribed to. No other command may be running. */
    List<Channel> channelsOf(SystemSession session);

    /** Prepares a message. The writer runs at most once for each protocol, within a call of {@link SystemSession#send}. */
    Message message(Consumer<Reply> writer);

    /** Tells the listener about sessions until the subscription is closed. */
    Subscription listen(SessionListener listener);
}
