package io.mortise.core.execution;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.Evictor;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryBudget;
import io.mortise.core.memory.MemoryMeter;
import io.mortise.core.session.ClientSession;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what happens to a request when memory is short or the request is large: evict first, wait, or refuse. */
final class OomChecks {

    private final MemoryBudget budget;
    private final MemoryMeter meter;
    private final Evictor evictor;
    private final RequestResolver resolver;

    OomChecks(MemoryBudget budget, MemoryMeter meter, Evictor evictor, RequestResolver resolver) {
        this.budget = budget;
        this.meter = meter;
        this.evictor = evictor;
        this.resolver = resolver;
    }

    /** Whether memory is short. If it is not, only {@link #refusal} has anything to say. */
    boolean isTight() {
        return budget.isTight();
    }

    /** Whether the well-formed request has to take the gate, so that keys can be evicted first. */
    boolean needsGate(ClientSession session, Request request) {
        return budget.isReviewDue(needsFreshVerdict(session, request));
    }

    /** Asks the eviction policy if that is due, and tells whether it did. The caller holds the gate. */
    boolean evictIfDue(ClientSession session, Request request) {
        boolean due = resolver.isWellFormed(request)
                && budget.isReviewDue(needsFreshVerdict(session, request) || request.scope() == Scope.SERVER);
        if (due) {
            evictor.review();
        }
        return due;
    }

    /** Whether the request has to wait until the server has freed more memory. */
    boolean mustWait(ClientSession session, Request request) {
        return resolver.isWellFormed(request)
                && (mayAddData(session, request) || mayRunWrites(request))
                && budget.isFreeingMemory();
    }

    /** Why there is no room for a client's well-formed request, or null. */
    @Nullable
    String refusal(ClientSession session, Request request) {
        boolean isLarge = request.size() + session.transaction().queuedBytes() >= JavaHeap.LARGE;
        if (!(isLarge || budget.isTight()) || !mayAddData(session, request)) {
            return null;
        }
        String refusal = budget.refusal();
        return refusal != null || fits(parts(session, request)) ? refusal : JavaHeap.FULL;
    }

    /** Refuses a request within another command if it would overfill the heap. {@code maxmemory} is that command's matter. */
    @Nullable
    String nestedRefusal(Request request) {
        boolean refused = request.command().has(Flag.DENY_OOM)
                && (budget.isHeapFull() || (request.weight() >= JavaHeap.LARGE && !fits(List.of(request))));
        return refused ? JavaHeap.FULL : null;
    }

    private boolean fits(List<Request> requests) {
        long weight = 0;
        int longest = 0;
        for (Request request : requests) {
            weight += request.weight();
            for (int position = 0; position < request.count(); position++) {
                longest = Math.max(longest, request.bytes(position).length());
            }
        }
        return meter.hasRoom(meter.copiesOfWrite(), longest, meter.copiesOfWrite() * weight);
    }

    /** A script asks for the verdict itself, when it comes to a command that adds data. */
    private boolean needsFreshVerdict(ClientSession session, Request request) {
        return mayAddData(session, request)
                || parts(session, request).stream().anyMatch(part -> resolver.isWellFormed(part) && mayRunWrites(part));
    }

    private static boolean mayAddData(ClientSession session, Request request) {
        for (Request part : parts(session, request)) {
            Command command = part.commandIfKnown();
            if (command != null && command.has(Flag.DENY_OOM)) {
                return true;
            }
        }
        return false;
    }

    /** Whether the request is a script, or the like, that is not known to be read-only. */
    private static boolean mayRunWrites(Request request) {
        return !request.command().has(Flag.WRITE) && request.command().mayWrite(request);
    }

    /** The transaction that the request runs, or else the request itself. */
    private static List<Request> parts(ClientSession session, Request request) {
        return request.scope() == Scope.TRANSACTION ? session.transaction().requests() : List.of(request);
    }
}
