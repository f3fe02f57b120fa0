package io.mortise.api.engine;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Copies a value between engines as a series of small changes, so that a large value is never in memory whole. */
public final class Pieces {

    private static final int STRING_PIECE = 64 << 10;

    private Pieces() {}

    /** Receives the changes that rebuild a value. */
    @FunctionalInterface
    public interface Receiver {
        /** Receives one change, which carries about that many bytes of the original. */
        void accept(long bytes, Consumer<Value> change);
    }

    /** Receives a part of one field's value. */
    @FunctionalInterface
    public interface FieldRunVisitor {

        /** Receives the bytes that start at that offset of the field's value. */
        void visit(Bytes field, int offset, Bytes run);
    }

    /**
     * Passes the receiver the changes that turn an empty value of the same type into a copy. They must be applied in
     * order. They may be applied later, as long as the original has not been changed or closed.
     */
    public static void forEach(ValueType type, Value original, Receiver receiver) {
        switch (type) {
            case STRING -> ofString((StringValue) original, receiver);
            case LIST -> ofList((ListValue) original, receiver);
            case SET ->
                ((SetValue) original)
                        .forEach(member -> receiver.accept(member.length(), copy -> ((SetValue) copy).add(member)));
            case SORTED_SET -> ofSortedSet((SortedSetValue) original, receiver);
            case HASH -> ofHash((HashValue) original, receiver);
            case STREAM -> ofStream((StreamValue) original, receiver);
            case MODULE -> ofModule((ModuleValue) original, receiver);
        }
    }

    /** Visits a string in consecutive chunks, each with its offset. The string may be larger than the Java heap. */
    public static void forEachRun(StringValue string, ObjIntConsumer<Bytes> visitor) {
        for (long offset = 0; offset < string.size(); offset += STRING_PIECE) {
            int length = (int) Math.min(STRING_PIECE, string.size() - offset);
            visitor.accept(string.read((int) offset, length), (int) offset);
        }
    }

    /** Visits a map's values in chunks. Passing each chunk to {@link SortedMapValue#write} builds a copy of the map. */
    public static void forEachRun(SortedMapValue map, FieldRunVisitor visitor) {
        for (long rank = 0; rank < map.size(); rank++) {
            Bytes field = map.field(rank);
            int length = map.length(field);
            for (long offset = 0; offset == 0 || offset < length; offset += STRING_PIECE) {
                visitor.visit(field, (int) offset, map.read(field, (int) offset, (int)
                        Math.min(STRING_PIECE, length - offset)));
            }
        }
    }

    /**
     * Creates the key in the partition, with a copy of the entry's value and expiry time. The key must not exist. The
     * caller must {@link Entry#commit} the result.
     */
    public static Entry copy(Entry original, Partition partition, Key key) {
        if (original.value() instanceof StringValue string && string.size() <= STRING_PIECE) {
            return partition.createString(key, string.bytes(), original.expiresAt());
        }
        Entry copy = partition.create(key, original.type());
        try {
            Value value = copy.value();
            forEach(original.type(), original.value(), (bytes, change) -> change.accept(value));
            if (original.expiresAt() != Expiry.NEVER) {
                copy.setExpiresAt(original.expiresAt());
            }
            return copy;
        } catch (RuntimeException | OutOfMemoryError e) {
            copy.delete();
            throw e;
        }
    }

    /** The last byte goes first, so that an engine which keeps a string in one array allocates once. */
    private static void ofString(StringValue original, Receiver receiver) {
        ObjIntConsumer<Bytes> writer =
                (run, offset) -> receiver.accept(run.length(), copy -> ((StringValue) copy).write(offset, run));
        int last = (int) original.size() - 1;
        if (last >= 0) {
            writer.accept(original.read(last, 1), last);
        }
        forEachRun(original, writer);
    }

    private static void ofList(ListValue original, Receiver receiver) {
        original.visit(0, ListValue.End.RIGHT, element -> {
            receiver.accept(element.length(), copy -> ((ListValue) copy).push(ListValue.End.RIGHT, element));
            return true;
        });
    }

    private static void ofSortedSet(SortedSetValue original, Receiver receiver) {
        original.forEach((member, score) ->
                receiver.accept(member.length(), copy -> ((SortedSetValue) copy).put(member, score)));
    }

    private static void ofHash(HashValue original, Receiver receiver) {
        boolean expires = original.firstToExpire() != null;
        original.forEach((field, value) -> {
            long expiresAt = expires ? original.expiresAt(field) : Expiry.NEVER;
            receiver.accept(
                    (long) field.length() + value.length(), copy -> ((HashValue) copy).put(field, value, expiresAt));
        });
    }

    private static void ofModule(ModuleValue original, Receiver receiver) {
        Bytes tag = original.tag();
        receiver.accept(tag.length(), copy -> ((ModuleValue) copy).setTag(tag));
        forEachRun(
                original,
                (field, offset, run) -> receiver.accept(
                        (long) field.length() + run.length(), copy -> ((ModuleValue) copy).write(field, offset, run)));
    }

    private static void ofStream(StreamValue original, Receiver receiver) {
        original.forEach((id, fields) -> {
            List<Bytes> kept = fields.stream().map(Bytes::copy).toList();
            receiver.accept(kept.stream().mapToLong(Bytes::length).sum(), copy -> ((StreamValue) copy).add(id, kept));
        });
        receiver.accept(
                0,
                copy -> ((StreamValue) copy)
                        .setHistory(original.lastId(), original.entriesAdded(), original.maxDeletedId()));
        original.groups().forEach(group -> ofGroup(group, receiver));
        ofProducers(original, receiver);
    }

    private static void ofProducers(StreamValue original, Receiver receiver) {
        Idempotency idempotency = original.idempotency();
        if (idempotency != null) {
            receiver.accept(0, copy -> ((StreamValue) copy).setIdempotency(idempotency));
        }
        for (long rank = 0; rank < original.producerCount(); rank++) {
            Bytes producer = original.producer(rank);
            original.visitMessages(producer, (message, id) -> {
                receiver.accept(message.length(), copy -> ((StreamValue) copy).rememberMessage(producer, message, id));
                return true;
            });
        }
    }

    private static void ofGroup(ConsumerGroup original, Receiver receiver) {
        Bytes name = original.name();
        receiver.accept(
                name.length(),
                copy -> ((StreamValue) copy).createGroup(name, original.lastDeliveredId(), original.entriesRead()));
        for (StreamConsumer consumer : original.consumers()) {
            receiver.accept(consumer.name().length(), copy -> group(copy, name).putConsumer(consumer));
        }
        original.visitPending(null, StreamId.MIN, false, entry -> {
            if (!entry.isReleased()) {
                receiver.accept(
                        entry.consumer().length(), copy -> group(copy, name).putPending(entry));
            }
            return true;
        });
        original.forEachReleased(entry ->
                receiver.accept(0, copy -> group(copy, name).release(entry.id(), entry.deliveries())));
    }

    private static ConsumerGroup group(Value stream, Bytes name) {
        return requireNonNull(((StreamValue) stream).group(name));
    }
}
