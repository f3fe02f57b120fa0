package io.mortise.core.dispatch;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandObserver;
import io.mortise.core.table.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The observers that bundles have registered. */
final class Observers {

    private final List<CommandObserver> all = new ArrayList<>();
    private volatile @Nullable CommandObserver newest;

    /** Only the newest is told, so that two versions of a bundle do not both count during its upgrade. */
    synchronized Subscription add(CommandObserver observer) {
        all.add(observer);
        newest = observer;
        return () -> remove(observer);
    }

    synchronized void removeIf(Predicate<Object> test) {
        List.copyOf(all).stream().filter(test).forEach(this::remove);
    }

    /** Who observes the session's commands, if anybody does. */
    @Nullable
    CommandObserver of(ClientSession session) {
        return session.isWorker() && !session.isEnlisted() ? null : newest;
    }

    void refused(ClientSession session, Request request, Bytes error) {
        CommandObserver observer = of(session);
        if (observer != null) {
            Route route = request.knownRoute();
            observer.refused(route == null ? null : route.command(), error);
        }
    }

    private synchronized void remove(CommandObserver observer) {
        all.remove(observer);
        newest = all.isEmpty() ? null : all.get(all.size() - 1);
    }
}
