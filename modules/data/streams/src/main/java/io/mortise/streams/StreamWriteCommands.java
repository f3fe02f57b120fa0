package io.mortise.streams;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;

/** The commands that add and remove entries, or set a stream's metadata. */
final class StreamWriteCommands {
    private static final long MAX_ENTRY_BYTES = 1 << 30;

    private StreamWriteCommands() {}

    static List<Command> commands() {
        return List.of(XADD, XTRIM, XDEL, XSETID);
    }

    private static final Command XADD = Family.STREAM
            .command("XADD", "key [NOMKSTREAM] [" + TrimOptions.SYNTAX + "] <* | id> <field value>...")
            .summary("Appends an entry to a stream, and returns its id.")
            .arity(-5)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(StreamWriteCommands::add);

    private static void add(Call call) {
        TrimOptions trim = new TrimOptions();
        boolean mayCreate = true;
        XaddId newId = null;
        Options options = call.options(2);
        while (newId == null && options.hasNext()) {
            if (options.accept("NOMKSTREAM")) {
                mayCreate = false;
            } else if (!trim.accept(call, options)) {
                newId = XaddId.parse(call.bytes(options.next()));
            }
        }
        trim.check(call, false);
        if (newId == null || !options.hasNext() || options.remaining() % 2 != 0) {
            throw CommandException.wrongArity(call.command());
        }
        if (newId.isZero()) {
            throw new CommandException("ERR The ID specified in XADD must be greater than 0-0");
        }
        if (mayCreate || call.keyspace().exists(call.key(1))) {
            append(call, newId, fields(call, options.position()), trim);
        } else {
            call.reply().nil();
        }
    }

    private static void append(Call call, XaddId newId, List<Bytes> fields, TrimOptions trim) {
        Keyspace keyspace = call.keyspace();
        Key key = call.key(1);
        StreamValue stream = keyspace.stream(key);
        StreamId id = newId.after(stream.lastId(), call.now());
        stream.add(id, fields);
        if (trim.applyTo(stream) > 0) {
            keyspace.announce(key, EventClass.STREAM, "xadd");
            keyspace.announce(key, EventClass.STREAM, "xtrim");
        }
        call.reply().bulk(id.toBytes());
    }

    private static List<Bytes> fields(Call call, int from) {
        List<Bytes> fields = new ArrayList<>(call.count() - from);
        long bytes = 0;
        for (int position = from; position < call.count(); position++) {
            Bytes argument = call.bytes(position);
            fields.add(argument);
            bytes += argument.length();
        }
        if (bytes > MAX_ENTRY_BYTES) {
            throw new CommandException("ERR Elements are too large to be stored");
        }
        return fields;
    }

    private static final Command XTRIM = Family.STREAM
            .command("XTRIM", "key " + TrimOptions.SYNTAX)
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
