package io.mortise.streams;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** {@code XNACK}, with which a consumer releases pending entries, so that others can claim them at once. */
final class XnackCommand {
    private static final long NOT_GIVEN = -1;

    private final Mode mode;
    private final IdList ids;
    private long deliveries = NOT_GIVEN;
    private boolean forced;

    private XnackCommand(Call call) {
        mode = Mode.parse(call.bytes(3));
        IdList given = null;
        for (Options options = call.options(4); options.hasNext(); ) {
            if (options.accept("IDS", 1)) {
                long count =
                        call.integerIn(options.next(), 1, Integer.MAX_VALUE, "ERR numids must be a positive integer");
                given = IdList.read(options, count, "ERR number of IDs doesn't match numids");
            } else if (options.accept("FORCE")) {
                forced = true;
            } else if (options.accept("RETRYCOUNT", 1)) {
                deliveries = call.integer(options.next());
                if (deliveries < 0) {
                    throw new CommandException("ERR Invalid RETRYCOUNT value, must be >= 0");
                }
            } else {
                throw CommandException.quoting("ERR Unrecognized XNACK option '%s'", call.bytes(options.next()));
            }
        }
        if (given == null) {
            throw new CommandException("ERR syntax error, expected IDS keyword");
        }
        ids = given;
    }

    static List<Command> commands() {
        return List.of(XNACK);
    }

    private static final Command XNACK = Family.STREAM
            .command(
                    "XNACK",
                    "key group <SILENT | FAIL | FATAL> " + IdList.SYNTAX + " [RETRYCOUNT count:integer] [FORCE]")
            .summary("Releases pending entries from their consumers, so that they can be claimed at once.")
            .arity(-7)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(call -> {
                StreamValue stream = call.keyspace().stream(call.key(1));
                ConsumerGroup group = StreamLookup.group(call, stream);
                new XnackCommand(call).release(call, stream, group);
            });

    private void release(Call call, StreamValue stream, ConsumerGroup group) {
        long released = 0;
        for (StreamId id : ids.parse(call)) {
            PendingEntry entry = group.pending(id);
            if (entry != null || (forced && stream.contains(id))) {
                long before = entry == null ? 0 : entry.deliveries();
                group.release(id, deliveries != NOT_GIVEN ? deliveries : mode.deliveriesAfter(before));
                released++;
            }
        }
        call.reply().integer(released);
    }

    /** Why an entry is released, which decides its count of deliveries. */
    private enum Mode {
        /** The consumer has not tried the entry, so the delivery does not count. */
        SILENT,
        /** The consumer has failed, and another may succeed. */
        FAIL,
        /** No consumer can succeed. */
        FATAL;

        static Mode parse(Bytes argument) {
            for (Mode mode : values()) {
                if (argument.is(mode.name())) {
                    return mode;
                }
            }
            throw new CommandException("ERR mode must be SILENT, FAIL, or FATAL");
        }

        long deliveriesAfter(long before) {
            return switch (this) {
                case SILENT -> Math.max(0, before - 1);
                case FAIL -> before;
                case FATAL -> Long.MAX_VALUE;
            };
        }
    }
}
