package io.mortise.streams;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The commands that list and acknowledge the entries that a group has delivered. */
final class StreamPendingCommands {
    private StreamPendingCommands() {}

    static List<Command> commands() {
        return List.of(XACK, XPENDING);
    }

    /**
     * Returns at most {@code limit} of the consumer's pending entries, ascending from the ID. For null, those of the
     * whole group.
     */
    static List<PendingEntry> list(ConsumerGroup group, @Nullable Bytes consumer, StreamId from, long limit) {
        List<PendingEntry> entries = new ArrayList<>();
        group.visitPending(consumer, from, false, entry -> entries.add(entry) && entries.size() < limit);
        return entries;
    }

    static boolean isIdleFor(PendingEntry entry, long minIdle, long now) {
        return minIdle <= 0 || entry.isReleased() || now - entry.deliveredAt() >= minIdle;
    }

    private static final Command XACK = Family.STREAM
            .command("XACK", "key group id...")
            .summary("Acknowledges entries, and returns how many were pending.")
            .arity(-4)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(call -> {
                ConsumerGroup group = call.keyspace().stream(call.key(1)).group(call.bytes(2));
                call.reply().integer(group == null ? 0 : StreamIds.countFrom(call, 3, group::removePending));
            });

    private static final Command XPENDING = Family.STREAM
            .command("XPENDING", "key group [[IDLE min-idle-time:integer] start end count:integer [consumer]]")
            .summary("Sums up or lists the entries that a group has delivered and not had acknowledged.")
            .arity(-3)
            .flags(Flag.READ_ONLY)
            .keys(KeySpec.at(1, KeyFlag.READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> {
                if (call.count() == 3) {
                    summarize(call.reply(), group(call));
                } else {
                    XpendingQuery.parse(call).answer(call, group(call));
                }
            });

    private static ConsumerGroup group(Call call) {
        return StreamLookup.group(call, call.keyspace().stream(call.key(1)));
    }

    private static void summarize(Reply reply, ConsumerGroup group) {
        reply.array(4);
        reply.integer(group.pendingCount(null));
        if (group.pendingCount(null) == 0) {
            reply.nil();
            reply.nil();
            reply.nilArray();
            return;
        }
        Predicate<PendingEntry> writeFirst = entry -> {
            reply.bulk(entry.id().toBytes());
            return false;
        };
        group.visitPending(null, StreamId.MIN, false, writeFirst);
        group.visitPending(null, StreamId.MAX, true, writeFirst);
        List<Bytes> owners = group.consumers().stream()
                .map(StreamConsumer::name)
                .filter(name -> group.pendingCount(name) > 0)
                .toList();
        reply.array(owners.size());
        for (Bytes owner : owners) {
            reply.bulks(List.of(owner, Bytes.of(group.pendingCount(owner))));
        }
    }

    private record XpendingQuery(
            long minIdle,
            long limit,
            StreamId low,
            StreamId high,
            @Nullable Bytes consumer) {
        static XpendingQuery parse(Call call) {
            if (call.count() < 6 || call.count() > 9) {
                throw CommandException.syntax();
            }
            boolean byIdleTime = call.is(3, "IDLE");
            long minIdle = byIdleTime ? call.integer(4) : 0;
            int start = byIdleTime ? 5 : 3;
            if (start + 2 >= call.count()) {
                throw CommandException.syntax();
            }
            return new XpendingQuery(
                    minIdle,
                    call.integer(start + 2),
                    StreamIds.start(call.bytes(start)),
                    StreamIds.end(call.bytes(start + 1)),
                    start + 3 < call.count() ? call.bytes(start + 3) : null);
        }

        void answer(Call call, ConsumerGroup group) {
            List<PendingEntry> found = new ArrayList<>();
            group.visitPending(consumer, low, false, entry -> {
                boolean wanted = found.size() < limit && !entry.id().isAfter(high);
                if (wanted && isIdleFor(entry, minIdle, call.now())) {
                    found.add(entry);
                }
                return wanted;
            });
            Reply reply = call.reply();
            reply.array(found.size());
            for (PendingEntry entry : found) {
                reply.array(4);
                reply.bulk(entry.id().toBytes());
                reply.bulk(entry.consumer());
                reply.integer(entry.isReleased() ? -1 : Math.max(0, call.now() - entry.deliveredAt()));
                reply.integer(entry.deliveries());
            }
        }
    }
}
