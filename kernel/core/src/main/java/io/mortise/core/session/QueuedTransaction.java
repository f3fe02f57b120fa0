package io.mortise.core.session;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.core.command.Request;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.Watches;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.spi.session.Transaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A session's queued requests and watched keys. */
public final class QueuedTransaction implements Transaction, Watches.Watcher {

    private final Databases databases;
    private final BusyState busy;
    private final long limit;
    private final List<Watch> watches = new ArrayList<>();
    private final List<Request> requests = new ArrayList<>();
    private List<List<Bytes>> queued = List.of();
    private long offeredWeight;
    private long weight;
    private boolean open;
    private boolean spoiled;
    private boolean redirected;
    private volatile boolean watchBroken;

    QueuedTransaction(Databases databases, BusyState busy, long limit) {
        this.databases = databases;
        this.busy = busy;
        this.limit = limit;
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
    public long queuedBytes() {
        return weight;
    }

    @Override
    public boolean hasQueueingError() {
        return spoiled;
    }

    @Override
    public void end() {
        open = false;
        spoiled = false;
        queued = List.of();
        requests.clear();
        offeredWeight = 0;
        weight = 0;
        unwatch();
    }

    @Override
    public void watch(Call call, Key key) {
        if (!busy.isActive()) {
            deleteIfExpired(call.keyspace(), key);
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
    public boolean hasWatchedKeyChanged(Call call) {
        for (Watch watch : watches) {
            deleteIfExpired(call.keyspace(watch.database.index()), watch.key);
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

    public List<Request> requests() {
        return requests;
    }

    /** Queues the request, and returns null; or returns the error if that would take the transaction past its limit. */
    public @Nullable CommandException add(Request request) {
        offeredWeight += request.weight();
        if (offeredWeight > limit) {
            return new CommandException("ERR transaction is larger than the limit of " + limit + " bytes");
        }
        if (!spoiled) {
            Request kept = request.copy();
            queued.add(kept.asList());
            requests.add(kept);
            weight = offeredWeight;
        }
        return null;
    }

    /** The refusal that follows sends the whole transaction to another node, and has to reach the client as it is. */
    public void setRedirected() {
        redirected = true;
    }

    /** Notes that a request was refused, and returns the error to reply with. */
    public Bytes refused(Request request, CommandException error) {
        Command command = request.commandIfKnown();
        if (redirected) {
            redirected = false;
            end();
        } else if (command != null && command.has(Flag.UNQUEUED) && command.scope(request) == Scope.TRANSACTION) {
            end();
            return Bytes.of("EXECABORT Transaction discarded because of: "
                    + error.getMessage().replaceFirst("^ERR ", ""));
        }
        spoiled = open;
        return error.reply();
    }

    public boolean watchesOnly(Database database) {
        return watches.isEmpty() || watches.stream().allMatch(watch -> watch.database.equals(database));
    }

    /** The partitions of the watched keys, with one bit for each. */
    public long watchedPartitions() {
        long partitions = 0;
        for (Watch watch : watches) {
            partitions |= ThreadLocks.partitionOf(watch.key);
        }
        return partitions;
    }

    /** Any look at an expired key deletes it, which breaks the watches that are on it. */
    private static void deleteIfExpired(Keyspace keyspace, Key key) {
        keyspace.exists(key);
    }

    private record Watch(Database database, Key key) {}
}
