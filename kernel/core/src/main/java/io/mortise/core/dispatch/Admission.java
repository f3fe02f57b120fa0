package io.mortise.core.dispatch;

import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.WaitQueues.Line;
import io.mortise.core.lock.Gate.Ticket;
import io.mortise.core.lock.Locks;
import io.mortise.core.lock.Locks.Outcome;
import io.mortise.core.lock.PartitionLocks;
import io.mortise.core.table.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the locks that a request needs: its keys' partitions where that is enough, else the gate. */
final class Admission {

    private Admission() {}

    /** Whether the request, which has been resolved, is to run on a companion rather than an I/O thread. */
    static boolean takesLong(Desk desk, ClientSession session, Request request) {
        Route route = request.knownRoute();
        if (route == null || session.queues(route)) {
            return false;
        }
        if (!session.transaction().isOpen()) {
            return route.command().takesLong(request) || waitsForDisk(desk, session, route, request);
        }
        for (Request queued : session.transaction().requests()) {
            Route inner = desk.resolve(queued);
            if (inner != null && (inner.command().takesLong(queued) || waitsForDisk(desk, session, inner, queued))) {
                return true;
            }
        }
        return false;
    }

    /**
     * Tries to lock. The command table cannot change once that has succeeded, and the request is resolved against it.
     *
     * @param insist whether to take the gate in any case
     */
    static Outcome admit(Desk desk, ClientSession session, Request request, Ticket ticket, boolean insist) {
        Locks locks = desk.locks();
        Outcome entry = locks.enter(ticket);
        if (entry != Outcome.HELD) {
            return entry;
        }
        Route route = desk.resolve(request);
        if (locks.isAlone() || route == null || !route.command().accepts(request.count())) {
            return Outcome.HELD;
        }
        boolean reviews = Rationing.needsGate(desk, session, request);
        if (!reviews && session.queues(route) && !isRoutedByItsKeys(desk, request)) {
            return Outcome.HELD;
        }
        if (!insist && !reviews) {
            Database database = desk.dispatch().databases.get(session.database());
            Outcome narrow = switch (route.command().scope(request)) {
                case KEYS, SELECTION -> lockKeys(locks, database, request);
                case TRANSACTION -> lockTransaction(desk, database, session.transaction());
                case SERVER -> null;
            };
            if (narrow != null) {
                return narrow;
            }
        }
        Outcome whole = locks.takeGate(ticket);
        if (whole == Outcome.HELD) {
            desk.resolve(request);
        }
        return whole;
    }

    private static boolean isRoutedByItsKeys(Desk desk, Request request) {
        KernelRouting routing = desk.dispatch().routing;
        return routing != null && routing.isOpenToDoubt(request);
    }

    /** Whether the request may touch data that is on disk. One that can reach other databases is taken to. */
    private static boolean waitsForDisk(Desk desk, ClientSession session, Route route, Request request) {
        Databases databases = desk.dispatch().databases;
        if (!databases.waitForDisk() || !route.command().accepts(request.count())) {
            return false;
        }
        boolean onDisk = databases.get(session.database()).contents().waitsForDisk();
        return switch (route.command().scope(request)) {
            case KEYS -> onDisk && request.keyLimit() > 0;
            case SELECTION -> session.transaction().isOpen();
            case SERVER -> route.mayWrite() || (onDisk && route.command().has(Flag.READ_ONLY));
            case TRANSACTION -> false;
        };
    }

    /** Returns null, with nothing locked, where the partitions are not enough. */
    private static @Nullable Outcome lockKeys(Locks locks, Database database, Request request) {
        want(locks, request);
        if (!locks.tryLock(database.contents().locks())) {
            return Outcome.CONTENDED;
        }
        if (wakesSpreadWaiter(database, request)) {
            locks.unlock();
            return null;
        }
        return Outcome.HELD;
    }

    /** Returns null, with nothing locked, where the partitions are not enough. */
    private static @Nullable Outcome lockTransaction(Desk desk, Database database, QueuedTransaction transaction) {
        List<Request> requests = transaction.requests();
        for (Request request : requests) {
            Route route = desk.resolve(request);
            if (route != null && route.command().accepts(request.count()) && !staysWithinKeys(route, request)) {
                return null;
            }
        }
        if (!transaction.watchesOnly(database)) {
            return null;
        }
        Locks locks = desk.locks();
        requests.forEach(request -> want(locks, request));
        transaction.forEachWatchedKey(key -> locks.want(key.partition(PartitionLocks.COUNT)));
        if (!locks.tryLock(database.contents().locks())) {
            return Outcome.CONTENDED;
        }
        for (Request request : requests) {
            if (wakesSpreadWaiter(database, request)) {
                locks.unlock();
                return null;
            }
        }
        return Outcome.HELD;
    }

    /** A published message has no key whose lock would keep other clients' messages out of a transaction's. */
    private static boolean staysWithinKeys(Route route, Request request) {
        return route.command().scope(request) == Scope.KEYS && !route.command().has(Flag.PUBSUB);
    }

    private static void want(Locks locks, Request request) {
        for (int position = 1; position < request.keyLimit(); position++) {
            Key key = request.keyAt(position);
            if (key != null) {
                locks.want(key.partition(PartitionLocks.COUNT));
            }
        }
    }

    /** Whether the request may have to serve a blocked client whose keys it has not locked. */
    private static boolean wakesSpreadWaiter(Database database, Request request) {
        if (database.waiting().isEmpty()
                || request.keyLimit() == 0
                || !request.route().mayWrite()) {
            return false;
        }
        for (Key key : request.keys()) {
            Line line = database.waiting().of(key);
            if (line != null && line.hasSpreadWaiter()) {
                return true;
            }
        }
        return false;
    }
}
