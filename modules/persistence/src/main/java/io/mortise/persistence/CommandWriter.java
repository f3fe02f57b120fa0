package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.snapshot.KeyVisitor;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Writes keys as the commands that rebuild them, for a base that is not an RDB. */
final class CommandWriter implements KeyVisitor {
    private static final int WORDS_PER_COMMAND = 128;
    private static final int BYTES_PER_WRITE = 1 << 18;
    private static final Bytes LINE_END = Bytes.of("\r\n");

    private final OpenFile file;
    private final Backlog backlog = new Backlog(0, 0);
    private final List<Bytes> batch = new ArrayList<>();
    private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
    private long written;
    private int selected = -1;

    CommandWriter(OpenFile file) {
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

    void finish() throws IOException {
        written = backlog.writeTo(file);
    }

    private void value(Bytes name, ValueType type, Value value) {
        switch (type) {
            case STRING -> command("SET", name, ((StringValue) value).bytes());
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
        }
        endBatch();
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

    /** An entry can be claimed only while it exists, so one that is pending but gone is put back for that long. */
    private void stream(Bytes name, StreamValue stream) {
        command("XGROUP", "CREATE", name, "", 0, "MKSTREAM");
        command("XGROUP", "DESTROY", name, "");
        NavigableSet<StreamId> gone = new TreeSet<>();
        stream.groups().forEach(group -> forEachPending(group, entry -> gone.add(entry.id())));
        gone.removeIf(stream::contains);
        Deque<StreamId> missing = new ArrayDeque<>(gone);
        stream.forEach((id, fields) -> {
            while (!missing.isEmpty() && missing.getFirst().isBefore(id)) {
                command("XADD", name, missing.removeFirst(), "", "");
            }
            command(Stream.concat(Stream.of("XADD", name, id), fields.stream()).toArray());
        });
        missing.forEach(id -> command("XADD", name, id, "", ""));
        stream.groups().forEach(group -> group(name, group));
        if (!gone.isEmpty()) {
            (stream.isEmpty() ? Set.<StreamId>of() : gone.tailSet(stream.firstId()))
                    .forEach(id -> command("XDEL", name, id));
            command("XTRIM", name, "MAXLEN", stream.size());
        }
        command(
                "XSETID",
                name,
                stream.lastId(),
                "ENTRIESADDED",
                stream.entriesAdded(),
                "MAXDELETEDID",
                stream.maxDeletedId());
    }

    private void group(Bytes name, ConsumerGroup group) {
        command("XGROUP", "CREATE", name, group.name(), group.lastDeliveredId(), "ENTRIESREAD", group.entriesRead());
        group.consumers().forEach(consumer -> command("XGROUP", "CREATECONSUMER", name, group.name(), consumer.name()));
        forEachPending(
                group,
                entry -> command(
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
                        "JUSTID"));
    }

    private static void forEachPending(ConsumerGroup group, Consumer<PendingEntry> action) {
        group.visitPending(null, StreamId.MIN, false, entry -> {
            action.accept(entry);
            return true;
        });
    }

    /** Adds to a command that takes any number of elements. */
    private void gather(String verb, Bytes name, Bytes... element) {
        if (batch.isEmpty()) {
            batch.addAll(List.of(Bytes.of(verb), name));
        }
        Stream.of(element).map(Bytes::copy).forEach(batch::add);
        if (batch.size() > WORDS_PER_COMMAND) {
            endBatch();
        }
    }

    private void endBatch() {
        if (!batch.isEmpty()) {
            command(batch.toArray());
            batch.clear();
        }
    }

    /** Words that are not bytes are written as their text. */
    private void command(Object... words) {
        encoded.reset();
        put(Bytes.of("*" + words.length + "\r\n"));
        for (Object word : words) {
            Bytes bytes = word instanceof Bytes given ? given : Bytes.of(word.toString());
            put(Bytes.of("$" + bytes.length() + "\r\n"));
            put(bytes);
            put(LINE_END);
        }
        backlog.add(Bytes.wrap(encoded.toByteArray()), backlog.end() + encoded.size());
        try {
            if (backlog.end() - written > BYTES_PER_WRITE) {
                finish();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void put(Bytes bytes) {
        encoded.write(bytes.array(), bytes.offset(), bytes.length());
    }
}
