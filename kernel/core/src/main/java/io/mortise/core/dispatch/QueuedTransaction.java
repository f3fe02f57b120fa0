package io.mortise.core.dispatch;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Transaction;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.Watches;
import io.mortise.core.table.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** A session's queued requests and watched keys. */
final class QueuedTransaction implements Transaction, Watches.Watcher {

    private final Databases databases;
    private final Busy busy;
    private final List<Watch> watches = new ArrayList<>();
    private final List<Request> requests = new ArrayList<>();
    private List<List<Bytes>> queued = List.of();
    private long weight;
    private long keptWeight;
    private boolean open;
    private boolean spoiled;
    private boolean redirected;
    private volatile boolean watchBroken;

    QueuedTransaction(Databases databases, Busy busy) {
        this.busy = busy;
        this.databases = databases;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void begin() {
        open = true;
        queued = new ArrayList<>();
    }

    @Override
    public List<List<Bytes>> queued() {
        return Collections.unmodifiableList(queued);
    }

    @Override
    public boolean isSpoiled() {
        return spoiled;
    }

    @Override
    public void end() {
        open = false;
        spoiled = false;
        queued = List.of();
        requests.clear();
        weight = 0;
        keptWeight = 0;
        unwatch();
    }

    @Override
    public void watch(Call call, Key key) {
        if (!busy.isDeclared()) {
            reapIfExpired(call.keyspace(), key);
        }
        Watch watch = new Watch(databases.get(call.session().database()), key.copy());
        if (watch.database.watches().add(watch.key, this)) {
            watches.add(watch);
        }
    }

    @Override
    public int watchCount() {
        return watches.size();
    }

    @Override
    public boolean isWatchBroken(Call call) {
        for (Watch watch : watches) {
            reapIfExpired(call.keyspace(watch.database.index()), watch.key);
        }
        return watchBroken;
    }

    @Override
    public void unwatch() {
        watches.forEach(watch -> watch.database.watches().remove(watch.key, this));
        watches.clear();
        watchBroken = false;
    }

    @Override
    public void keyChanged() {
        watchBroken = true;
    }

    /** Queues the request, unless that takes the transaction past the limit. */
    boolean add(Request request, long limit) {
        weight += request.weight();
        if (weight <= limit && !spoiled) {
            Request kept = request.copy();
            queued.add(kept.words());
            requests.add(kept);
            keptWeight = weight;
        }
        return weight <= limit;
    }

    /** The refusal that follows sends the whole transaction elsewhere, and has to reach the client as it is. */
    void noteRedirection() {
        redirected = true;
    }

    /** Notes that a request was refused, and returns the error to reply with. */
    Bytes refused(Request request, CommandException error) {
        Route route = request.knownRoute();
        if (redirected) {
            redirected = false;
            end();
        } else if (route != null
                && route.command().has(Flag.UNQUEUED)
                && route.command().scope(request) == Scope.TRANSACTION) {
            end();
            return Bytes.of("EXECABORT Transaction discarded because of: "
                    + error.getMessage().replaceFirst("^ERR ", ""));
        }
        spoiled = open;
        return error.reply();
    }

    @Override
    public long weight() {
        return keptWeight;
    }

    List<Request> requests() {
        return requests;
    }

    boolean watchesOnly(Database database) {
        return watches.isEmpty() || watches.stream().allMatch(watch -> watch.database.equals(database));
    }

    void forEachWatchedKey(Consumer<Key> action) {
        watches.forEach(watch -> action.accept(watch.key));
    }

    /** Any look at an expired key deletes it, which breaks the watches that are on it. */
    private static void reapIfExpired(Keyspace keyspace, Key key) {
        keyspace.exists(key);
    }

    private record Watch(Database database, Key key) {}
}
