package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.engine.Pieces;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.protocol.RespWriter;
import io.mortise.rdb.ModuleValueFormat;
import io.mortise.rdb.Payload;
import io.mortise.rdb.StreamFormat;
import io.mortise.spi.SystemServer;
import io.mortise.spi.snapshot.KeyVisitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes keys as the commands that rebuild them, for an AOF base file that is not in RDB format. */
final class AofCommandWriter implements KeyVisitor {
    private static final int ARGUMENTS_PER_COMMAND = 128;
    private static final int BYTES_PER_COMMAND = 1 << 18;
    private static final int LONGEST_WHOLE_STRING = 1 << 20;
    private static final int BYTES_PER_WRITE = 1 << 18;

    private final OpenFile file;
    private final SystemServer server;
    private final AofBuffer aofBuffer = new AofBuffer(0, 0);
    private final List<Bytes> batch = new ArrayList<>();
    private long bytesInBatch;
    private long written;
    private int selected = -1;

    AofCommandWriter(OpenFile file, SystemServer server) {
        this.server = server;
        this.file = file;
    }

    @Override
    public void visit(int database, Bytes name, ValueType type, Value value, long expiresAt) throws IOException {
        try {
            if (database != selected) {
                selected = database;
                command("SELECT", database);
            }
            value(name, type, value);
            if (expiresAt != Expiry.NEVER) {
                command("PEXPIREAT", name, expiresAt);
            }
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** Writes a comment line. */
    void annotate(Bytes line) {
        aofBuffer.add(line, aofBuffer.end());
    }

    void finish() throws IOException {
        written = aofBuffer.writeTo(file);
    }

    private void value(Bytes name, ValueType type, Value value) {
        switch (type) {
            case STRING -> string(name, (StringValue) value);
            case LIST ->
                ((ListValue) value).visit(0, ListValue.End.RIGHT, element -> {
                    gather("RPUSH", name, element);
                    return true;
                });
            case SET -> ((SetValue) value).forEach(member -> gather("SADD", name, member));
            case SORTED_SET ->
                ((SortedSetValue) value)
                        .forEach((member, score) -> gather("ZADD", name, Doubles.format(score), member));
            case HASH -> hash(name, (HashValue) value);
            case STREAM -> stream(name, (StreamValue) value);
            case MODULE -> moduleValue(name, (ModuleValue) value);
        }
        endBatch();
    }

    /** Writes a long string's last byte first, which sets its length, and then the parts that are not all zeros. */
    private void string(Bytes name, StringValue string) {
        if (string.size() <= LONGEST_WHOLE_STRING) {
            command("SET", name, string.bytes());
            return;
        }
        int last = (int) string.size() - 1;
        command("SETRANGE", name, last, string.read(last, 1));
        Pieces.forEachRun(string, (run, offset) -> {
            if (!isZeros(run)) {
                command("SETRANGE", name, offset, run);
            }
        });
    }

    /** All bytes are equal if the sequence equals itself shifted by one. */
    private static boolean isZeros(Bytes run) {
        return run.at(0) == 0 && run.startsWith(run.slice(1, run.length()));
    }

    private void hash(Bytes name, HashValue hash) {
        hash.forEach((field, value) -> gather("HSET", name, field, value));
        endBatch();
        if (hash.firstToExpire() != null) {
            hash.forEach((field, value) -> {
                if (hash.expiresAt(field) != Expiry.NEVER) {
                    command("HPEXPIREAT", name, hash.expiresAt(field), "FIELDS", 1, field);
                }
            });
        }
    }

    private void moduleValue(Bytes name, ModuleValue value) {
        if (ModuleValueFormat.isForRedis(value, server::dataType)) {
            command("RESTORE", name, 0, Payload.write(ValueType.MODULE, value, true, server));
        } else {
            Pieces.forEachRun(
                    value,
                    (field, offset, run) -> command("MODULEVALUE.SETRANGE", name, value.tag(), field, offset, run));
        }
    }

    private void stream(Bytes name, StreamValue stream) {
        command("XGROUP", "CREATE", name, "", 0, "MKSTREAM");
        command("XGROUP", "DESTROY", name, "");
        List<ConsumerGroup> groups = stream.groups();
        groups.forEach(group -> beginGroup(name, stream, group));
        producers(name, stream);
        stream.forEach((id, fields) -> command(
                Stream.concat(Stream.of("XADD", name, id), fields.stream()).toArray()));
        command(
                "XSETID",
                name,
                stream.lastId(),
                "ENTRIESADDED",
                stream.entriesAdded(),
                "MAXDELETEDID",
                stream.maxDeletedId());
        groups.forEach(group -> finishGroup(name, stream, group));
    }

    /** Writes what comes before the entries: the consumers, and the pending entries that are deleted or released. */
    private void beginGroup(Bytes name, StreamValue stream, ConsumerGroup group) {
        command("XGROUP", "CREATE", name, group.name(), 0);
        group.consumers().forEach(consumer -> command("XGROUP", "CREATECONSUMER", name, group.name(), consumer.name()));
        forEachOwned(group, entry -> {
            if (!stream.contains(entry.id())) {
                withTemporaryEntry(name, entry.id(), () -> claim(name, group, entry));
            }
        });
        group.forEachReleased(entry -> withTemporaryEntry(
                name,
                entry.id(),
                () -> command(
                        "XNACK",
                        name,
                        group.name(),
                        "FAIL",
                        "IDS",
                        1,
                        entry.id(),
                        "RETRYCOUNT",
                        entry.deliveries(),
                        "FORCE")));
    }

    private void producers(Bytes name, StreamValue stream) {
        Idempotency limits = StreamFormat.idempotencyToKeep(stream);
        if (limits == null) {
            return;
        }
        command("XCFGSET", name, "IDMP-DURATION", limits.durationSeconds(), "IDMP-MAXSIZE", limits.maxSize());
        for (long rank = 0; rank < stream.producerCount(); rank++) {
            Bytes producer = stream.producer(rank);
            stream.visitMessages(producer, (message, id) -> {
                withTemporaryEntry(name, id, () -> command("XIDMPRECORD", name, producer, message, id));
                return true;
            });
        }
    }

    /**
     * Writes a command that needs its entry to exist, although the entry may have been deleted. This happens while the
     * stream is empty, so that trimming can remove the entry again. {@code XDEL} would be recorded in the stream's history.
     */
    private void withTemporaryEntry(Bytes name, StreamId id, Runnable command) {
        command("XADD", name, id, "", "");
        command.run();
        command("XTRIM", name, "MAXLEN", 0);
        command("XSETID", name, StreamId.MIN);
    }

    private void finishGroup(Bytes name, StreamValue stream, ConsumerGroup group) {
        command("XGROUP", "SETID", name, group.name(), group.lastDeliveredId(), "ENTRIESREAD", group.entriesRead());
        forEachOwned(group, entry -> {
            if (stream.contains(entry.id())) {
                claim(name, group, entry);
            }
        });
    }

    private void claim(Bytes name, ConsumerGroup group, PendingEntry entry) {
        command(
                "XCLAIM",
                name,
                group.name(),
                entry.consumer(),
                0,
                entry.id(),
                "TIME",
                entry.deliveredAt(),
                "RETRYCOUNT",
                entry.deliveries(),
                "FORCE",
                "JUSTID");
    }

    private static void forEachOwned(ConsumerGroup group, Consumer<PendingEntry> action) {
        group.visitPending(null, StreamId.MIN, false, entry -> {
            if (!entry.isReleased()) {
                action.accept(entry);
            }
            return true;
        });
    }

    /** Adds to a command that takes any number of elements. */
    private void gather(String verb, Bytes name, Bytes... element) {
        if (batch.isEmpty()) {
            batch.addAll(List.of(Bytes.of(verb), name));
        }
        for (Bytes word : element) {
            bytesInBatch += word.length();
        }
        boolean isLast = batch.size() + element.length > ARGUMENTS_PER_COMMAND || bytesInBatch > BYTES_PER_COMMAND;
        for (Bytes word : element) {
            batch.add(isLast ? word : word.copy());
        }
        if (isLast) {
            endBatch();
        }
    }

    private void endBatch() {
        if (!batch.isEmpty()) {
            command(batch.toArray());
            batch.clear();
            bytesInBatch = 0;
        }
    }

    /** Arguments that are not {@link Bytes} are written as text. */
    private void command(Object... words) {
        List<Bytes> arguments = new ArrayList<>(words.length);
        for (Object word : words) {
            arguments.add(word instanceof Bytes given ? given : Bytes.of(word.toString()));
        }
        Bytes encoded = Bytes.wrap(RespWriter.encodeCommand(arguments));
        aofBuffer.add(encoded, aofBuffer.end() + encoded.length());
        try {
            if (aofBuffer.end() - written > BYTES_PER_WRITE) {
                finish();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
