package io.mortise.streams;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * {@code XCLAIM} and {@code XAUTOCLAIM}, which transfer pending entries to another consumer. Both remove pending
 * entries that were deleted from the stream.
 */
final class StreamClaimCommands {
    private static final String COMMON_SYNTAX = "key group consumer min-idle-time ";

    private StreamClaimCommands() {}

    static List<Command> commands() {
        return List.of(XCLAIM, XAUTOCLAIM);
    }

    private static final Command XCLAIM = Family.STREAM
            .command(
                    "XCLAIM",
                    COMMON_SYNTAX + "id... [IDLE ms:integer] [TIME unix-time-milliseconds:unix-time]"
                            + " [RETRYCOUNT count:integer] [FORCE] [JUSTID] [LASTID lastid]")
            .summary("Hands the given pending entries to a consumer, if they have been idle long enough.")
            .arity(-6)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(StreamClaimCommands::claim);

    private static void claim(Call call) {
        StreamValue stream = call.keyspace().stream(call.key(1));
        ConsumerGroup group = StreamLookup.group(call, stream);
        long minIdle = call.integer(4, "ERR Invalid min-idle-time argument for XCLAIM");
        List<StreamId> ids = IntStream.range(5, call.count())
                .mapToObj(position -> StreamIds.exactOrNull(call.bytes(position)))
                .takeWhile(Objects::nonNull)
                .toList();
        ClaimOptions claimOptions = new ClaimOptions(call.now());
        claimOptions.parse(call, call.options(5 + ids.size()));
        if (claimOptions.lastId.isAfter(group.lastDeliveredId())) {
            group.setPosition(claimOptions.lastId, group.entriesRead());
        }
        Claim claim = new Claim(call, stream, group, minIdle, claimOptions);
        ids.forEach(id -> claim.tryClaim(id, group.pending(id)));
        claim.writeClaimed(call.reply());
    }

    private static final Command XAUTOCLAIM = Family.STREAM
            .command("XAUTOCLAIM", COMMON_SYNTAX + "start [COUNT count:integer] [JUSTID]")
            .summary("Walks the pending entries from an id, and hands those that are idle long enough to a consumer.")
            .arity(-6)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(StreamClaimCommands::autoClaim);

    private static void autoClaim(Call call) {
        long minIdle = call.integer(4, "ERR Invalid min-idle-time argument for XAUTOCLAIM");
        StreamId start = StreamIds.start(call.bytes(5));
        long count = 100;
        ClaimOptions claimOptions = new ClaimOptions(call.now());
        for (Options options = call.options(6); options.hasNext(); ) {
            if (options.accept("COUNT", 1)) {
                count = call.integerIn(options.next(), 1, Long.MAX_VALUE / 16, "ERR COUNT must be > 0");
            } else if (options.accept("JUSTID")) {
                claimOptions.justIds = true;
            } else {
                throw CommandException.syntax();
            }
        }
        StreamValue stream = call.keyspace().stream(call.key(1));
        Claim claim = new Claim(call, stream, StreamLookup.group(call, stream), minIdle, claimOptions);
        StreamId cursor = claim.autoClaim(start, count);
        Reply reply = call.reply();
        reply.array(3);
        reply.bulk(cursor.toBytes());
        claim.writeClaimed(reply);
        reply.bulks(claim.dropped.stream().map(StreamId::toBytes).toList());
    }

    /** The options of {@code XCLAIM}. */
    private static final class ClaimOptions {
        long deliveredAt;
        long deliveries = -1;
        boolean forced;
        boolean justIds;
        StreamId lastId = StreamId.MIN;

        ClaimOptions(long now) {
            deliveredAt = now;
        }

        void parse(Call call, Options options) {
            while (options.hasNext()) {
                if (options.accept("FORCE")) {
                    forced = true;
                } else if (options.accept("JUSTID")) {
                    justIds = true;
                } else if (options.accept("IDLE", 1)) {
                    deliveredAt = call.now() - number(call, options, "IDLE");
                } else if (options.accept("TIME", 1)) {
                    deliveredAt = number(call, options, "TIME");
                } else if (options.accept("RETRYCOUNT", 1)) {
                    deliveries = number(call, options, "RETRYCOUNT");
                } else if (options.accept("LASTID", 1)) {
                    lastId = StreamIds.exact(call.bytes(options.next()));
                } else {
                    throw CommandException.quoting("ERR Unrecognized XCLAIM option '%s'", call.bytes(options.next()));
                }
            }
            if (deliveredAt < 0 || deliveredAt > call.now()) {
                deliveredAt = call.now(); // As in Redis, a wrong clock on the client is not an error.
            }
        }

        private static long number(Call call, Options options, String option) {
            return call.integer(options.next(), "ERR Invalid " + option + " option argument for XCLAIM");
        }
    }

    /** Claims entries for one consumer, and collects the results. */
    private static final class Claim {
        /** {@code XAUTOCLAIM} examines at most this many pending entries for each one that it may claim. */
        private static final int ATTEMPTS_PER_CLAIM = 10;

        final List<StreamId> dropped = new ArrayList<>();
        private final List<StreamId> claimed = new ArrayList<>();
        private final RequestConsumer requester;
        private final StreamValue stream;
        private final long minIdle;
        private final ClaimOptions claimOptions;

        Claim(Call call, StreamValue stream, ConsumerGroup group, long minIdle, ClaimOptions claimOptions) {
            this.requester = new RequestConsumer(call, call.key(1), group, call.bytes(3));
            this.stream = stream;
            this.minIdle = minIdle;
            this.claimOptions = claimOptions;
            requester.markSeen();
        }

        void tryClaim(StreamId id, @Nullable PendingEntry entry) {
            if (!stream.contains(id)) {
                if (requester.group().removePending(id)) {
                    dropped.add(id);
                }
            } else if (entry == null
                    ? claimOptions.forced
                    : StreamPendingCommands.isIdleFor(
                            entry, minIdle, requester.call().now())) {
                long before = entry == null ? 1 : entry.deliveries();
                long counted = claimOptions.justIds ? before : Numbers.countUp(before);
                requester.addPending(
                        id, claimOptions.deliveredAt, claimOptions.deliveries >= 0 ? claimOptions.deliveries : counted);
                requester.markActive();
                claimed.add(id);
            }
        }

        /** Claims or drops at most that many entries, and returns the id to go on from, or 0-0 at the end. */
        StreamId autoClaim(StreamId start, long count) {
            long attempts = count * ATTEMPTS_PER_CLAIM;
            PendingEntry entry = firstFrom(start);
            while (entry != null && attempts-- > 0 && claimed.size() + dropped.size() < count) {
                tryClaim(entry.id(), entry);
                entry = entry.id().equals(StreamId.MAX)
                        ? null
                        : firstFrom(entry.id().next());
            }
            return entry == null ? StreamId.MIN : entry.id();
        }

        void writeClaimed(Reply reply) {
            reply.array(claimed.size());
            for (StreamId id : claimed) {
                if (claimOptions.justIds) {
                    reply.bulk(id.toBytes());
                } else {
                    EntryReplies.one(reply, stream, id);
                }
            }
        }

        private @Nullable PendingEntry firstFrom(StreamId id) {
            List<PendingEntry> first = StreamPendingCommands.list(requester.group(), null, id, 1);
            return first.isEmpty() ? null : first.get(0);
        }
    }
}
