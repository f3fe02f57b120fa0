package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.command.Reply;
import io.mortise.api.session.Channel;
import io.mortise.api.session.Message;
import io.mortise.api.session.Session;
import io.mortise.api.session.SessionListener;
import io.mortise.api.session.Sessions;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.bundle.Owners;
import io.mortise.core.wire.EncodedMessage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The sessions that are open. */
final class SessionRegistry implements Sessions {

    private final FailureLog failures = new FailureLog(SessionRegistry.class);
    private final Map<Long, ClientSession> byId = new ConcurrentSkipListMap<>();
    private final List<SessionListener> listeners = new CopyOnWriteArrayList<>();
    private final AtomicLong lastId = new AtomicLong();
    private final Owners owners;

    SessionRegistry(Owners owners) {
        this.owners = owners;
    }

    @Override
    public List<Session> all() {
        return List.copyOf(byId.values());
    }

    @Override
    public @Nullable Session find(long id) {
        return byId.get(id);
    }

    @Override
    public List<Channel> channelsOf(Session session) {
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

    long nextId() {
        return lastId.incrementAndGet();
    }

    /** A live view. */
    Collection<ClientSession> connected() {
        return byId.values();
    }

    void add(ClientSession session) {
        byId.put(session.id(), session);
        tell(listener -> listener.opened(session));
    }

    void remove(Session session) {
        byId.remove(session.id());
    }

    /** Has the listeners drop what they keep for the session. */
    void forget(Session session) {
        tell(listener -> listener.forget(session));
    }

    private void tell(Consumer<SessionListener> news) {
        for (SessionListener listener : listeners) {
            try {
                news.accept(listener);
            } catch (Throwable e) {
                failures.failed("Session listener", listener, e);
            }
        }
    }
}
