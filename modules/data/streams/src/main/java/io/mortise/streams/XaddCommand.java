package io.mortise.streams;

import static io.mortise.api.command.Flag.DENY_OOM;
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
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;

/** {@code XADD}. */
record XaddCommand(IdempotencySettings settings) {
    private static final long MAX_ENTRY_BYTES = 1 << 30;

    List<Command> commands() {
        return List.of(Family.STREAM
                .command(
                        "XADD",
                        "key [NOMKSTREAM] " + ReferencePolicy.SYNTAX + " " + ProducerMessage.SYNTAX + " ["
                                + TrimOptions.SYNTAX + "] <* | id> <field value>...")
                .summary("Appends an entry to a stream, and returns its id.")
                .arity(-5)
                .flags(WRITE, DENY_OOM, FAST)
                .keys(KeySpec.at(1, READ_WRITE, UPDATE))
                .tips(Tip.NONDETERMINISTIC)
                .handler(this::add));
    }

    private void add(Call call) {
        TrimOptions trim = new TrimOptions();
        boolean mayCreate = true;
        ProducerMessage message = null;
        XaddId newId = null;
        Options options = call.options(2);
        while (newId == null && options.hasNext()) {
            if (options.accept("*")) {
                newId = XaddId.AUTOMATIC;
            } else if (options.accept("NOMKSTREAM")) {
                mayCreate = false;
            } else if (!trim.accept(call, options)) {
                ProducerMessage given = ProducerMessage.accept(call, options, message != null);
                message = given != null ? given : message;
                newId = given != null ? null : chosenId(call, options.next(), message != null);
            }
        }
        trim.check(call, false);
        if (newId == null || !options.hasNext() || options.remaining() % 2 != 0) {
            throw CommandException.wrongArity(call.command());
        }
        if (newId.isZero()) {
            throw new CommandException("ERR The ID specified in XADD must be greater than 0-0");
        }
        if (!mayCreate && !call.keyspace().exists(call.key(1))) {
            call.reply().nil();
            return;
        }
        List<Bytes> fields = fields(call, options.position());
        StreamValue stream = call.keyspace().stream(call.key(1));
        if (message == null) {
            finish(call, stream, append(call, stream, newId, fields), trim);
        } else {
            addOnce(call, stream, message.named(fields), newId, fields, trim);
        }
    }

    /** In its AOF and to its replicas, Redis gives the ID of an idempotent entry in place of the star. */
    private static XaddId chosenId(Call call, int position, boolean idempotent) {
        XaddId id = XaddId.parse(call.bytes(position));
        if (idempotent && !call.isRepeat()) {
            throw new CommandException("ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs");
        }
        return id;
    }

    /** A repeated request was judged by its primary's clock. It has kept its star if and only if it was a duplicate. */
    private void addOnce(
            Call call,
            StreamValue stream,
            ProducerMessage message,
            XaddId newId,
            List<Bytes> fields,
            TrimOptions trim) {
        Producers producers = new Producers(stream, settings.of(stream), call.now());
        StreamId known = producers.entryOf(message);
        if (call.isRepeat() ? newId.equals(XaddId.AUTOMATIC) : known != null) {
            producers.countDuplicate();
            call.reply().bulkOrNil(known == null ? null : known.toBytes());
            return;
        }
        if (known != null) {
            producers.forgetUpTo(message);
        }
        producers.begin();
        StreamId id = append(call, stream, newId, fields);
        producers.remember(message, id);
        finish(call, stream, id, trim);
    }

    private static StreamId append(Call call, StreamValue stream, XaddId newId, List<Bytes> fields) {
        StreamId id = newId.after(stream.lastId(), call.now());
        stream.add(id, fields);
        return id;
    }

    private static void finish(Call call, StreamValue stream, StreamId id, TrimOptions trim) {
        if (trim.applyTo(stream) > 0) {
            call.keyspace().announce(call.key(1), EventClass.STREAM, "xadd");
            call.keyspace().announce(call.key(1), EventClass.STREAM, "xtrim");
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
}
