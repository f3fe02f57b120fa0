package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.net.Shards;
import io.mortise.search.ShardRequest.Outcome;
import io.mortise.search.text.ArgumentReader;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the parts of one client's query from the shards. It asks each primary for its slots, and asks again for the slots that
 * nobody has answered for, as when one is moving. So exactly one shard answers for each slot, at a time when it has all the
 * slot's keys. No lock or thread is held between the rounds.
 */
final class ClusterQuery {

    /** About how much memory a part takes when it is decoded, for each of its bytes. */
    private static final int DECODED_BYTES = 8;

    private final QueryKind kind;
    private final Function<Call, QueryContext> contexts;
    private final ClusterDefinitions definitions;
    private final Completion completion;
    private final int dialect;
    private final Deadline deadline;
    private final BitSet missingSlots = new BitSet();

    /** By their first slots, so that results that rank the same have the same order in each query. */
    private final SortedMap<Integer, Bytes> parts = new TreeMap<>();

    /** The index that the parts come from. A new definition makes a new one. */
    private @Nullable LiveIndex index;

    /** Why the last round has left slots unanswered. */
    private @Nullable CommandException delay;

    /** What the client's node does with the parts. */
    interface Completion {
        void complete(Call call, IndexQuery query, List<List<?>> parts);
    }

    ClusterQuery(
            QueryKind kind,
            Function<Call, QueryContext> contexts,
            ClusterDefinitions definitions,
            int dialect,
            Deadline deadline,
            Completion completion) {
        this.kind = kind;
        this.contexts = contexts;
        this.definitions = definitions;
        this.dialect = dialect;
        this.deadline = deadline;
        this.completion = completion;
    }

    /** Starts a round, or ends the query. The request is parsed anew, because a parsed one belongs to its call. */
    void proceed(Call call) {
        QueryContext context = contexts.apply(call);
        if (!context.index().equals(index)) {
            index = context.index();
            parts.clear();
            call.server().shards().primaries().values().forEach(missingSlots::or);
        }
        if (!missingSlots.isEmpty()) {
            ask(call, context.catalog().digest());
            return;
        }
        call.requireRoom(
                0,
                DECODED_BYTES * parts.values().stream().mapToLong(Bytes::length).sum());
        completion.complete(
                call,
                kind.parse(context),
                parts.values().stream().<List<?>>map(PartCodec::decode).toList());
    }

    private void ask(Call call, Bytes digest) {
        Shards shards = call.server().shards();
        List<Bytes> patterns = call.server().users().keyPatterns(call, kind.keyUse());
        List<Bytes> request = ArgumentReader.copy(call, 0);
        Map<String, CompletableFuture<List<Bytes>>> replies = new HashMap<>();
        shards.primaries().forEach((primary, slots) -> {
            slots.and(missingSlots);
            if (!slots.isEmpty()) {
                ShardRequest asked =
                        new ShardRequest(kind, digest, slots, dialect, deadline.remainingMillis(), patterns, request);
                replies.put(primary, deadline.limit(shards.send(primary, asked.encode())));
            }
        });
        CompletableFuture<Boolean> ended = CompletableFuture.allOf(
                        replies.values().toArray(CompletableFuture<?>[]::new))
                .handle((done, failure) -> true);
        call.await(ended, (again, unused) -> collect(again, replies));
    }

    private void collect(Call call, Map<String, CompletableFuture<List<Bytes>>> replies) {
        boolean definitionsDiffer = false;
        CommandException building = null;
        for (Map.Entry<String, CompletableFuture<List<Bytes>>> sent : replies.entrySet()) {
            List<Bytes> reply = replyOf(call, sent.getKey(), sent.getValue());
            if (reply != null) {
                switch (Outcome.valueOf(reply.get(0).toString())) {
                    case PART -> add(BitSet.valueOf(reply.get(1).toArray()), reply.get(2));
                    case OTHER_DEFINITIONS -> definitionsDiffer = true;
                    case BUILDING -> building = new CommandException(reply.get(1));
                }
            }
        }
        if (missingSlots.isEmpty()) {
            proceed(call);
        } else if (definitionsDiffer) {
            definitions.whenSynchronized(call, deadline, this::proceed);
        } else {
            delay = building != null
                    ? building
                    : new CommandException(
                            "TRYAGAIN Hash slot " + missingSlots.nextSetBit(0) + " is moving, or no primary serves it");
            if (deadline.hasPassed()) {
                throw delay;
            }
            call.await(deadline.pause(), (again, unused) -> proceed(again));
        }
    }

    /** Returns null if the node has failed to answer, and has been replaced. */
    private @Nullable List<Bytes> replyOf(Call call, String primary, CompletableFuture<List<Bytes>> reply) {
        try {
            return reply.join();
        } catch (CompletionException e) {
            if (!call.server().shards().primaries().containsKey(primary)) {
                return null;
            }
            if (delay != null && deadline.hasPassed()) {
                throw delay;
            }
            throw e.getCause() instanceof CommandException error ? error : e;
        }
    }

    private void add(BitSet slots, Bytes part) {
        if (!slots.isEmpty()) {
            parts.put(slots.nextSetBit(0), part);
            missingSlots.andNot(slots);
        }
    }
}
