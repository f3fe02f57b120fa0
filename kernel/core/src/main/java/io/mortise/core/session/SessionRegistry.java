package io.mortise.core.session;

import io.mortise.api.Subscription;
import io.mortise.api.command.Reply;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.spi.session.Channel;
import io.mortise.spi.session.Message;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sessions that are open, and the bundles that listen for them. */
public final class SessionRegistry implements Sessions {

    private final FailureLog failures = new FailureLog(SessionRegistry.class);
    private final Map<Long, ClientSession> byId = new ConcurrentSkipListMap<>();
    private final List<SessionListener> listeners = new CopyOnWriteArrayList<>();
    private final Owners owners;

    public SessionRegistry(Owners owners) {
        this.owners = owners;
    }

    @Override
    public List<SystemSession> all() {
        return List.copyOf(byId.values());
    }

    @Override
    public @Nullable SystemSession find(long id) {
        return byId.get(id);
    }

    @Override
    public List<Channel> channelsOf(SystemSession session) {
        List<Channel> channels = new ArrayList<>();
        tell(listener -> channels.addAll(List.copyOf(listener.channelsOf(session))));
        return channels;
    }

    @Override
    public Message message(Consumer<Reply> writer) {
        return new EncodedMessage(writer);
    }

    @Override
    public Subscription listen(SessionListener listener) {
        listeners.add(listener);
        return owners.caller().own(() -> listeners.remove(listener));
    }

    /** A live view of the sessions. */
    public Collection<ClientSession> connected() {
        return byId.values();
    }

    void add(ClientSession session) {
        byId.put(session.id(), session);
        tell(listener -> listener.opened(session));
    }

    void remove(ClientSession session) {
        byId.remove(session.id());
    }

    /** Has the listeners drop what they keep for the session. */
    void forget(ClientSession session) {
        tell(listener -> listener.resetOrClosed(session));
    }

    private void tell(Consumer<SessionListener> notice) {
        for (SessionListener listener : listeners) {
            try {
                notice.accept(listener);
            } catch (Throwable e) {
                failures.failed("Session listener", listener, e);
            }
        }
    }
}
