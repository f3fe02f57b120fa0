package io.mortise.streams;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;
import java.util.function.ToIntFunction;

/** The commands that delete entries by their IDs. */
final class StreamDeleteCommands {
    private static final int NOT_FOUND = -1;
    private static final int DELETED = 1;
    private static final int STILL_REFERENCED = 2;

    private StreamDeleteCommands() {}

    static List<Command> commands() {
        return List.of(XDEL, XDELEX, XACKDEL);
    }

    private static final Command XDEL = Family.STREAM
            .command("XDEL", "key id...")
            .summary("Removes entries from a stream, and returns how many were there.")
            .arity(-3)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .handler(call -> {
                StreamValue stream = StreamLookup.streamOrNull(call, 1);
                call.reply().integer(stream == null ? 0 : StreamIds.countFrom(call, 2, stream::remove));
            });

    private static final Command XDELEX = Family.STREAM
            .command("XDELEX", "key " + ReferencePolicy.SYNTAX + " " + IdList.SYNTAX)
            .summary("Removes entries from a stream, with a choice of what happens to those that groups still need.")
            .arity(-5)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .event("xdel")
            .handler(StreamDeleteCommands::delete);

    private static void delete(Call call) {
        StreamValue stream = StreamLookup.streamOrNull(call, 1);
        DeleteOptions options = DeleteOptions.parse(call, 2);
        if (stream == null) {
            options.replyNotFound(call);
            return;
        }
        List<ConsumerGroup> groups = options.policy.groupsOf(stream);
        options.replyForEach(call, id -> {
            if (!options.policy.prepareToDelete(groups, id)) {
                return STILL_REFERENCED;
            }
            return stream.remove(id) ? DELETED : NOT_FOUND;
        });
    }

    private static final Command XACKDEL = Family.STREAM
            .command("XACKDEL", "key group " + ReferencePolicy.SYNTAX + " " + IdList.SYNTAX)
            .summary("Acknowledges pending entries, and removes them from the stream.")
            .arity(-6)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE, DELETE))
            .event("xdel")
            .handler(StreamDeleteCommands::acknowledgeAndDelete);

    /** A pending entry that the stream no longer has counts as deleted. */
    private static void acknowledgeAndDelete(Call call) {
        StreamValue stream = call.keyspace().stream(call.key(1));
        DeleteOptions options = DeleteOptions.parse(call, 3);
        ConsumerGroup group = stream.group(call.bytes(2));
        if (group == null) {
            options.replyNotFound(call);
            return;
        }
        List<ConsumerGroup> groups = options.policy.groupsOf(stream);
        options.replyForEach(call, id -> {
            if (!group.removePending(id)) {
                return NOT_FOUND;
            }
            if (!options.policy.prepareToDelete(groups, id)) {
                return STILL_REFERENCED;
            }
            stream.remove(id);
            return DELETED;
        });
    }

    private record DeleteOptions(ReferencePolicy policy, IdList ids) {
        static DeleteOptions parse(Call call, int position) {
            ReferencePolicy policy = null;
            IdList ids = null;
            for (Options options = call.options(position); options.hasNext(); ) {
                if (options.accept("IDS", 1)) {
                    long count = call.integerIn(
                            options.next(), 1, Long.MAX_VALUE, "ERR Number of IDs must be a positive integer");
                    ids = IdList.read(options, count, "ERR The `numids` parameter must match the number of arguments");
                } else {
                    policy = policy == null ? ReferencePolicy.accept(options) : null;
                    if (policy == null) {
                        throw CommandException.syntax();
                    }
                }
            }
            if (ids == null) {
                throw new CommandException("ERR IDS option is required");
            }
            return new DeleteOptions(policy == null ? ReferencePolicy.KEEPREF : policy, ids);
        }

        void replyNotFound(Call call) {
            call.reply().array(ids.count());
            for (int index = 0; index < ids.count(); index++) {
                call.reply().integer(NOT_FOUND);
            }
        }

        void replyForEach(Call call, ToIntFunction<StreamId> action) {
            List<StreamId> parsed = ids.parse(call);
            call.reply().array(parsed.size());
            for (StreamId id : parsed) {
                call.reply().integer(action.applyAsInt(id));
            }
        }
    }
}
