package io.mortise.streams;

import static io.mortise.api.command.Flag.DENY_OOM;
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
import io.mortise.api.command.Tip;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The commands that trim a stream, or set its metadata. */
final class StreamWriteCommands {

    private StreamWriteCommands() {}

    static List<Command> commands() {
        return List.of(XTRIM, XSETID);
    }

    private static final Command XTRIM = Family.STREAM
            .command("XTRIM", "key " + TrimOptions.SYNTAX + " " + ReferencePolicy.SYNTAX)
            .summary("Removes the oldest entries of a stream, down to a length or an id.")
            .arity(-4)
            .flags(WRITE)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(StreamWriteCommands::trim);

    private static void trim(Call call) {
        TrimOptions trim = new TrimOptions();
        for (Options options = call.options(2); options.hasNext(); ) {
            if (!trim.accept(call, options)) {
                throw CommandException.syntax();
            }
        }
        trim.check(call, true);
        call.reply().integer(trim.applyTo(call.keyspace().stream(call.key(1))));
    }

    private static final Command XSETID = Family.STREAM
            .command("XSETID", "key last-id [ENTRIESADDED entries-added:integer] [MAXDELETEDID max-deleted-id]")
            .summary("Sets the last id of a stream, and what it remembers of added and deleted entries.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(StreamWriteCommands::setId);

    private static void setId(Call call) {
        StreamId lastId = StreamIds.exact(call.bytes(2));
        long added = -1;
        StreamId maxDeleted = StreamId.MIN;
        for (Options options = call.options(3); options.hasNext(); ) {
            if (options.accept("ENTRIESADDED", 1)) {
                added = call.integer(options.next());
                if (added < 0) {
                    throw new CommandException("ERR entries_added must be positive");
                }
            } else if (options.accept("MAXDELETEDID", 1)) {
                maxDeleted = StreamIds.exact(call.bytes(options.next()));
                requireAtLeast(lastId, maxDeleted, "the provided max_deleted_entry_id");
            } else {
                throw CommandException.syntax();
            }
        }
        StreamValue stream = StreamLookup.stream(call, 1);
        requireAtLeast(lastId, stream.maxDeletedId(), "current max_deleted_entry_id");
        requireAtLeast(lastId, StreamIds.newest(stream), "the target stream top item");
        if (added >= 0 && added < stream.size()) {
            throw new CommandException(
                    "ERR The entries_added specified in XSETID is smaller than the target stream length");
        }
        stream.setHistory(
                lastId,
                added >= 0 ? added : stream.entriesAdded(),
                maxDeleted.equals(StreamId.MIN) ? stream.maxDeletedId() : maxDeleted);
        call.reply().ok();
    }

    private static void requireAtLeast(StreamId lastId, StreamId least, String what) {
        if (lastId.isBefore(least)) {
            throw new CommandException("ERR The ID specified in XSETID is smaller than " + what);
        }
    }
}
