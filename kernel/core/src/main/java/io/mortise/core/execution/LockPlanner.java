package io.mortise.core.execution;

import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.HeldKeys;
import io.mortise.core.keyspace.WaitQueues.WaitQueue;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.LockOutcome;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.QueuedTransaction;
import io.mortise.core.session.Suspension;
import io.mortise.core.store.LockedStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Decides where a request runs, and takes its locks: its keys' partitions where those are enough, else the gate. */
final class LockPlanner {

    private final ThreadLocks locks;
    private final RequestResolver resolver;
    private final Databases databases;
    private final OomChecks oomChecks;
    private final @Nullable ClusterRouting routing;

    LockPlanner(
            ThreadLocks locks,
            RequestResolver resolver,
            Databases databases,
            OomChecks oomChecks,
            @Nullable ClusterRouting routing) {
        this.locks = locks;
        this.resolver = resolver;
        this.databases = databases;
        this.oomChecks = oomChecks;
        this.routing = routing;
    }

    Placement placementOf(ClientSession session, Request request, boolean mayTurnBusy) {
        if (!session.transaction().isOpen()) {
            return placementOfCommand(session, request, mayTurnBusy);
        }
        Placement placement = Placement.IO_THREAD;
        if (resolver.isWellFormed(request) && request.scope() == Scope.TRANSACTION) {
            for (Request queued : session.transaction().requests()) {
                placement = Collections.max(List.of(placement, placementOfCommand(session, queued, mayTurnBusy)));
            }
        }
        return placement;
    }

    /** Has the store read a request's keys from the disk before they are locked. */
    void preload(ClientSession session, Request request) {
        LockedStore store = databases.get(session.database()).store();
        if (store.waitsForDisk() && resolver.isWellFormed(request) && request.scope() == Scope.KEYS) {
            request.keys().forEach(store.store()::preload);
        }
    }

    /**
     * Has the store read the keys of a pipeline from the disk, as far as they belong to the selected database. Returns how
     * many requests that covers, which is at least one.
     */
    int preloadAll(ClientSession session, List<Request> pipeline) {
        if (!databases.hasStoreOnDisk()) {
            return pipeline.size();
        }
        List<Key> keys = new ArrayList<>();
        int covered = 0;
        for (boolean selects = false; !selects && covered < pipeline.size(); covered++) {
            Request request = pipeline.get(covered);
            Scope scope = resolver.isWellFormed(request) ? request.scope() : null;
            selects = scope == Scope.SELECTION;
            if (scope == Scope.KEYS) {
                keys.addAll(request.keys());
            }
        }
        LockedStore store = databases.get(session.database()).store();
        if (store.waitsForDisk()) {
            store.store().preloadAll(keys);
        }
        return covered;
    }

    /** Once this has succeeded, the command table cannot change, and the request is resolved against it. */
    LockOutcome lock(ClientSession session, Request request, Ticket ticket) {
        LockOutcome entry = locks.enter(ticket);
        if (entry != LockOutcome.HELD || !resolver.isWellFormed(request) || locks.isExclusive()) {
            return entry;
        }
        if (!ticket.isStarving() && !(oomChecks.isTight() && oomChecks.needsGate(session, request))) {
            LockOutcome outcome = tryPartitions(session, request, ticket);
            if (outcome != null) {
                return outcome;
            }
        }
        return locks.takeGate(ticket);
    }

    /** Locks the keys of a resolved request, with no regard to the command table or to memory. */
    LockOutcome lockKeys(ClientSession session, Request request, Ticket ticket) {
        LockOutcome entry = locks.enter(ticket);
        if (entry != LockOutcome.HELD || locks.isExclusive()) {
            return entry;
        }
        LockOutcome outcome = ticket.isStarving() ? null : tryPartitions(session, request, ticket);
        return outcome != null ? outcome : locks.takeGate(ticket);
    }

    /** Locks the keys of a routine request for a thread that shares the gate, unless there is more to think of. */
    boolean tryLockRoutine(ClientSession session, Request request) {
        Database database = databases.get(session.database());
        LockedStore store = database.store();
        if (store.waitsForDisk() || !locks.tryLockNow(store.locks(), request.partitions())) {
            return false;
        }
        if (wakesMultiPartitionWaiter(database, request) || isHeld(database, request)) {
            locks.unlock();
            return false;
        }
        return true;
    }

    /**
     * What holds a locked request up because a command that awaits slow work has one of its keys, or null. For a transaction,
     * the keys of its queued requests count.
     */
    @Nullable
    Suspension awaitHeldKeys(ClientSession session, Request request) {
        HeldKeys held = databases.get(session.database()).heldKeys();
        if (held.isEmpty() || session.isWorker() || session.hasContinuation() || session.queues(request.command())) {
            return null;
        }
        List<Key> keys = request.scope() != Scope.TRANSACTION
                ? request.keys()
                : session.transaction().requests().stream()
                        .flatMap(queued -> queued.keys().stream())
                        .toList();
        CompletableFuture<Void> release = held.releaseOfAny(keys);
        return release == null ? null : new AwaitedFuture(release, () -> {});
    }

    private static boolean isHeld(Database database, Request request) {
        return !database.heldKeys().isEmpty() && database.heldKeys().releaseOfAny(request.keys()) != null;
    }

    /** Whether the locks that this thread holds for another command are enough for a well-formed request too. */
    boolean holdsLocksOf(ClientSession session, Request request) {
        PartitionLocks partitions = databases.get(session.database()).store().locks();
        return locks.isExclusive()
                || (request.scope() == Scope.KEYS
                        && request.keys().stream()
                                .allMatch(key -> locks.holds(partitions, key.partition(PartitionLocks.COUNT))));
    }

    private Placement placementOfCommand(ClientSession session, Request request, boolean mayTurnBusy) {
        if (!resolver.isWellFormed(request)) {
            return Placement.IO_THREAD;
        }
        if (mayTurnBusy
                ? request.command().takesLong(request)
                : request.command().has(Flag.LONG_RUNNING)) {
            return placementAside(request);
        }
        if (!databases.hasStoreOnDisk() || !mayWaitForDisk(session, request)) {
            return Placement.IO_THREAD;
        }
        return placementAside(request);
    }

    private static Placement placementAside(Request request) {
        return request.scope() == Scope.KEYS ? Placement.OWN_THREAD : Placement.SLOW_THREAD;
    }

    /** A request that can reach other databases is taken to use the one on disk. */
    private boolean mayWaitForDisk(ClientSession session, Request request) {
        LockedStore store = databases.get(session.database()).store();
        boolean onDisk = store.waitsForDisk();
        boolean readsData = onDisk && request.command().has(Flag.READ_ONLY);
        return switch (request.scope()) {
            case KEYS -> onDisk && request.hasKeys() && !isCached(store.store(), request);
            case CONCURRENT -> readsData && !request.command().has(Flag.FAST);
            case SERVER -> readsData || request.entry().mayWrite();
            case SELECTION -> session.transaction().isOpen();
            case TRANSACTION -> false;
        };
    }

    private static boolean isCached(Store store, Request request) {
        for (Key key : request.keys()) {
            if (!store.isCached(key)) {
                return false;
            }
        }
        return true;
    }

    /** Returns null, with no partition locked, if partitions are not enough. */
    private @Nullable LockOutcome tryPartitions(ClientSession session, Request request, Ticket ticket) {
        if (session.queues(request.command()) && (routing == null || routing.isServed(request))) {
            return LockOutcome.HELD; // Only the router would look at the keys of a request that is being queued.
        }
        Scope scope = request.scope();
        if (scope == Scope.SERVER) {
            return null;
        }
        Database database = databases.get(session.database());
        if (scope == Scope.TRANSACTION) {
            return tryTransaction(database, session.transaction(), ticket);
        }
        if (!locks.tryLock(database.store().locks(), request.partitions(), ticket)) {
            return LockOutcome.CONTENDED;
        }
        return wakesMultiPartitionWaiter(database, request) ? unlock() : LockOutcome.HELD;
    }

    private @Nullable LockOutcome tryTransaction(Database database, QueuedTransaction transaction, Ticket ticket) {
        long partitions = transaction.watchedPartitions();
        for (Request request : transaction.requests()) {
            if (resolver.isWellFormed(request) && !staysWithinKeys(request)) {
                return null;
            }
            partitions |= request.partitions();
        }
        if (!transaction.watchesOnly(database)) {
            return null;
        }
        if (!locks.tryLock(database.store().locks(), partitions, ticket)) {
            return LockOutcome.CONTENDED;
        }
        for (Request request : transaction.requests()) {
            if (wakesMultiPartitionWaiter(database, request)) {
                return unlock();
            }
        }
        return LockOutcome.HELD;
    }

    private @Nullable LockOutcome unlock() {
        locks.unlock();
        return null;
    }

    /** A published message has no key whose lock would keep other clients' messages out of a transaction's. */
    private static boolean staysWithinKeys(Request request) {
        return request.scope() == Scope.KEYS && !request.command().has(Flag.PUBSUB);
    }

    /** Whether the request may have to serve a blocked client whose keys it has not locked. */
    private static boolean wakesMultiPartitionWaiter(Database database, Request request) {
        return request.entry().mayWrite()
                && !database.waitQueues().isEmpty()
                && hasMultiPartitionWaiter(database, request);
    }

    private static boolean hasMultiPartitionWaiter(Database database, Request request) {
        for (Key key : request.keys()) {
            WaitQueue queue = database.waitQueues().of(key);
            if (queue != null && queue.hasMultiPartitionWaiter()) {
                return true;
            }
        }
        return false;
    }
}
