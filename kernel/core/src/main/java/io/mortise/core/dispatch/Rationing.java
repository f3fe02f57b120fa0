package io.mortise.core.dispatch;

import io.mortise.api.Saving;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.core.keyspace.Budget;
import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.memory.Heap;
import io.mortise.core.table.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What happens before a command when memory is short or the request is large, and after one that has run out of it. */
final class Rationing {

    private static final Logger LOG = LoggerFactory.getLogger(Rationing.class);

    /** Enough for the reply of a write that returns no data, and for the error that a longer reply does not fit. */
    private static final int SHORT_REPLY = 1 << 10;

    private Rationing() {}

    /** Whether the well-formed request has to take the gate, so that the governor can be asked first. */
    static boolean needsGate(Desk desk, ClientSession session, Request request) {
        Budget budget = desk.dispatch().budget;
        return budget.alarms() != 0 && budget.wantsReview(mayAddData(session, request));
    }

    /**
     * Lets the governor evict before an admitted request runs. That is a step of its own, so that a client hears of
     * the keys that it has cached before it gets the reply.
     *
     * @return whether the request has to wait until the server has freed more memory
     */
    static boolean makeRoom(Desk desk, ClientSession session, Request request) {
        Budget budget = desk.dispatch().budget;
        if (budget.alarms() == 0 || Runner.malformation(desk, request) != null) {
            return false;
        }
        boolean addsData = mayAddData(session, request);
        if (desk.locks().isAlone() && budget.wantsReview(addsData || mayRunOthers(request))) {
            budget.review(desk.step());
            desk.step().finish();
        }
        return (addsData || (mayRunOthers(request) && mayRunWrites(request))) && budget.isFreeingMemory();
    }

    private static boolean mayRunWrites(Request request) {
        return !request.route().command().has(Flag.WRITE)
                && request.route().command().mayWrite(request);
    }

    /** Why there is no room for the well-formed request, or null. */
    static @Nullable String refusal(Desk desk, ClientSession session, Request request) {
        Budget budget = desk.dispatch().budget;
        if ((budget.alarms() == 0 && session.inputBytes() < Heap.LARGE) || session.isWorker()) {
            return null;
        }
        if (!mayAddData(session, request)) {
            return null;
        }
        String refusal = budget.refusal();
        return refusal != null || fits(desk.step(), parts(session, request)) ? refusal : Heap.FULL;
    }

    /** Refuses a command that runs within another, if it would overfill the heap. The limit on data is the caller's matter. */
    static @Nullable CommandException innerRefusal(Desk desk, ClientSession session, Request inner) {
        boolean refused = inner.route().command().has(Flag.DENY_OOM)
                && !session.isWorker()
                && (desk.dispatch().budget.isHeapFull()
                        || (inner.weight() >= Heap.LARGE && !fits(desk.step(), List.of(inner))));
        return refused ? new CommandException(Heap.FULL) : null;
    }

    /**
     * Closes the connection, and tells so, if the replies of a transaction have left no room for even a short one. The
     * transaction has to go on, and an error would have its client take it for undone.
     */
    static boolean cutsOffForReplies(Desk desk, ClientSession session) {
        if (desk.out().makeRoomFor(SHORT_REPLY)) {
            return false;
        }
        cutOffForReply(desk, session);
        return true;
    }

    /** Closes a client whose request has changed data, and whose reply does not fit. */
    static void cutOffForReply(Desk desk, ClientSession session) {
        LOG.warn(
                "Closing client {}: its request has changed data, and the reply does not fit", session.remoteAddress());
        desk.step().count(Counter.CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS);
        session.abort();
    }

    /**
     * Memory or the disk has run out in the midst of a change. With a journal, the data may now differ from it, so the server stops
     * as if it had crashed just before, and a restart brings back every acknowledged write.
     */
    static void giveUpHalfDone(Desk desk, ClientSession session, Throwable cause) {
        Dispatch dispatch = desk.dispatch();
        if (dispatch.databases.journal().isActive()) {
            dispatch.databases.markTorn();
            dispatch.busy.declareForGood(Dispatch.STOPPING);
            dispatch.server.shutDown(Saving.NEVER, true);
            session.abort();
            LOG.error("Room ran out within a write. The server stops without saving; its journal is whole", cause);
        } else {
            LOG.error("Room ran out within a write, which may be partly done", cause);
        }
    }

    private static boolean mayAddData(ClientSession session, Request request) {
        for (Request part : parts(session, request)) {
            Route route = part.knownRoute();
            if (route != null && route.command().has(Flag.DENY_OOM)) {
                return true;
            }
        }
        return false;
    }

    /** A script asks for the verdict itself, so that has to be fresh. */
    private static boolean mayRunOthers(Request request) {
        return request.route().command().scope(request) == Scope.SERVER;
    }

    /** The transaction that the request runs, or else the request itself. */
    private static List<Request> parts(ClientSession session, Request request) {
        return request.route().command().scope(request) == Scope.TRANSACTION
                ? session.transaction().requests()
                : List.of(request);
    }

    private static boolean fits(Step step, List<Request> requests) {
        long weight = 0;
        int longest = 0;
        for (Request request : requests) {
            weight += request.weight();
            for (int position = 0; position < request.count(); position++) {
                longest = Math.max(longest, request.bytes(position).length());
            }
        }
        return step.hasRoom(step.copiesOfWrite(), longest, step.copiesOfWrite() * weight);
    }
}
