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

/** The commands that hand pending entries to another consumer. Both drop those that the stream no longer has. */
final class Claiming {
    private static final String CLAIMANT = "key group consumer min-idle-time ";

    private Claiming() {}

    static List<Command> commands() {
        return List.of(XCLAIM, XAUTOCLAIM);
    }

    private static final Command XCLAIM = Family.STREAM
            .command(
                    "XCLAIM",
                    CLAIMANT + "id... [IDLE ms:integer] [TIME unix-time-milliseconds:unix-time]"
                            + " [RETRYCOUNT count:integer] [FORCE] [JUSTID] [LASTID lastid]")
            .summary("Hands the given pending entries to a consumer, if they have been idle long enough.")
            .arity(-6)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(Claiming::claim);

    private static void claim(Call call) {
        StreamValue stream = call.keyspace().stream(call.key(1));
        ConsumerGroup group = Lookup.group(call, stream);
        long minIdle = call.integer(4, "ERR Invalid min-idle-time argument for XCLAIM");
        List<StreamId> ids = IntStream.range(5, call.count())
                .mapToObj(position -> Ids.exactOrNull(call.bytes(position)))
                .takeWhile(Objects::nonNull)
                .toList();
        Terms terms = new Terms(call.now());
        terms.parse(call, call.options(5 + ids.size()));
        if (terms.lastId.isAfter(group.lastDeliveredId())) {
            group.setPosition(terms.lastId, group.entriesRead());
        }
        Claim claim = new Claim(call, stream, group, minIdle, terms);
        ids.forEach(id -> claim.attempt(id, group.pending(id)));
        claim.writeClaimed(call.reply());
    }

    private static final Command XAUTOCLAIM = Family.STREAM
            .command("XAUTOCLAIM", CLAIMANT + "start [COUNT count:integer] [JUSTID]")
            .summary("Walks the pending entries from an id, and hands those that are idle long enough to a consumer.")
            .arity(-6)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(Claiming::autoClaim);

    private static void autoClaim(Call call) {
        long minIdle = call.integer(4, "ERR Invalid min-idle-time argument for XAUTOCLAIM");
        StreamId start = Ids.start(call.bytes(5));
        long count = 100;
        Terms terms = new Terms(call.now());
        for (Options options = call.options(6); options.hasNext(); ) {
            if (options.accept("COUNT", 1)) {
                count = call.integerIn(options.next(), 1, Long.MAX_VALUE / 16, "ERR COUNT must be > 0");
            } else if (options.accept("JUSTID")) {
                terms.justIds = true;
            } else {
                throw CommandException.syntax();
            }
        }
        StreamValue stream = call.keyspace().stream(call.key(1));
        Claim claim = new Claim(call, stream, Lookup.group(call, stream), minIdle, terms);
        StreamId cursor = claim.sweep(start, count);
        Reply reply = call.reply();
        reply.array(3);
        reply.bulk(cursor.toBytes());
        claim.writeClaimed(reply);
        reply.bulks(claim.dropped.stream().map(StreamId::toBytes).toList());
    }

    /** What becomes of a claimed entry. */
    private static final class Terms {
        long deliveredAt;
        long deliveries = -1;
        boolean forced;
        boolean justIds;
        StreamId lastId = StreamId.MIN;

        Terms(long now) {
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
                    lastId = Ids.exact(call.bytes(options.next()));
                } else {
                    throw CommandException.quoting("ERR Unrecognized XCLAIM option '%s'", call.bytes(options.next()));
                }
            }
            if (deliveredAt < 0 || deliveredAt > call.now()) {
                deliveredAt = call.now(); // The client's clock is off, which is no reason to refuse.
            }
        }

        private static long number(Call call, Options options, String option) {
            return call.integer(options.next(), "ERR Invalid " + option + " option argument for XCLAIM");
        }
    }

    /** One consumer's attempts on a number of entries. */
    private static final class Claim {
        /** How many entries a sweep looks at, at most, for each that it may claim. */
        private static final int ATTEMPTS_PER_CLAIM = 10;

        final List<StreamId> dropped = new ArrayList<>();
        private final List<StreamId> claimed = new ArrayList<>();
        private final Member member;
        private final StreamValue stream;
        private final long minIdle;
        private final Terms terms;

        Claim(Call call, StreamValue stream, ConsumerGroup group, long minIdle, Terms terms) {
            this.member = new Member(call, call.key(1), group, call.bytes(3));
            this.stream = stream;
            this.minIdle = minIdle;
            this.terms = terms;
            member.attend();
        }

        void attempt(StreamId id, @Nullable PendingEntry entry) {
            if (!stream.contains(id)) {
                if (member.group().removePending(id)) {
                    dropped.add(id);
                }
            } else if (entry == null
                    ? terms.forced
                    : Pending.hasIdled(entry, minIdle, member.call().now())) {
                long before = entry == null ? 1 : entry.deliveries();
                long counted = terms.justIds ? before : Numbers.countUp(before);
                member.take(id, terms.deliveredAt, terms.deliveries >= 0 ? terms.deliveries : counted);
                member.noteActivity();
                claimed.add(id);
            }
        }

        /** Claims or drops at most that many entries, and returns the id to go on from, or 0-0 at the end. */
        StreamId sweep(StreamId start, long count) {
            long attempts = count * ATTEMPTS_PER_CLAIM;
            PendingEntry entry = firstFrom(start);
            while (entry != null && attempts-- > 0 && claimed.size() + dropped.size() < count) {
                attempt(entry.id(), entry);
                entry = entry.id().equals(StreamId.MAX)
                        ? null
                        : firstFrom(entry.id().next());
            }
            return entry == null ? StreamId.MIN : entry.id();
        }

        void writeClaimed(Reply reply) {
            reply.array(claimed.size());
            for (StreamId id : claimed) {
                if (terms.justIds) {
                    reply.bulk(id.toBytes());
                } else {
                    Entries.one(reply, stream, id);
                }
            }
        }

        private @Nullable PendingEntry firstFrom(StreamId id) {
            List<PendingEntry> first = Pending.list(member.group(), null, id, 1);
            return first.isEmpty() ? null : first.get(0);
        }
    }
}
