package io.mortise.api.engine;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.Consumer;

/** Takes a value apart into small changes that build it again, in any engine. */
public final class Pieces {

    private static final int STRING_PIECE = 8 << 10;

    private Pieces() {}

    /**
     * Gives the receiver the changes that turn an empty value of the same type into a copy, in order. They can be put
     * off for as long as the original neither changes nor is closed.
     */
    public static void forEach(ValueType type, Value original, Consumer<Consumer<Value>> receiver) {
        switch (type) {
            case STRING -> ofString((StringValue) original, receiver);
            case LIST -> ofList((ListValue) original, receiver);
            case SET -> ((SetValue) original).forEach(member -> receiver.accept(copy -> ((SetValue) copy).add(member)));
            case SORTED_SET ->
                ((SortedSetValue) original)
                        .forEach(
                                (member, score) -> receiver.accept(copy -> ((SortedSetValue) copy).put(member, score)));
            case HASH -> ofHash((HashValue) original, receiver);
            case STREAM -> ofStream((StreamValue) original, receiver);
        }
    }

    /** Adds an absent key to the partition, with a copy of the entry's value and expiry time. It is not committed. */
    public static Entry copy(Entry original, Partition partition, Key key) {
        if (original.value() instanceof StringValue string) {
            return partition.createString(key, string.bytes(), original.expiresAt());
        }
        Entry copy = partition.create(key, original.type());
        try {
            Value value = copy.value();
            forEach(original.type(), original.value(), piece -> piece.accept(value));
            if (original.expiresAt() != Expiry.NEVER) {
                copy.setExpiresAt(original.expiresAt());
            }
            return copy;
        } catch (RuntimeException | OutOfMemoryError e) {
            copy.delete();
            throw e;
        }
    }

    private static void ofString(StringValue original, Consumer<Consumer<Value>> receiver) {
        for (long next = 0; next < original.size(); next += STRING_PIECE) {
            int offset = (int) next;
            Bytes piece = original.read(offset, (int) Math.min(STRING_PIECE, original.size() - offset));
            receiver.accept(copy -> ((StringValue) copy).write(offset, piece));
        }
    }

    private static void ofList(ListValue original, Consumer<Consumer<Value>> receiver) {
        original.visit(0, ListValue.End.RIGHT, element -> {
            receiver.accept(copy -> ((ListValue) copy).push(ListValue.End.RIGHT, element));
            return true;
        });
    }

    private static void ofHash(HashValue original, Consumer<Consumer<Value>> receiver) {
        boolean expires = original.firstToExpire() != null;
        original.forEach((field, value) -> {
            long expiresAt = expires ? original.expiresAt(field) : Expiry.NEVER;
            receiver.accept(copy -> ((HashValue) copy).put(field, value, expiresAt));
        });
    }

    private static void ofStream(StreamValue original, Consumer<Consumer<Value>> receiver) {
        original.forEach((id, fields) -> {
            List<Bytes> kept = fields.stream().map(Bytes::copy).toList();
            receiver.accept(copy -> ((StreamValue) copy).add(id, kept));
        });
        receiver.accept(copy ->
                ((StreamValue) copy).setHistory(original.lastId(), original.entriesAdded(), original.maxDeletedId()));
        for (ConsumerGroup group : original.groups()) {
            Bytes name = group.name();
            receiver.accept(
                    copy -> ((StreamValue) copy).createGroup(name, group.lastDeliveredId(), group.entriesRead()));
            group.consumers()
                    .forEach(consumer ->
                            receiver.accept(copy -> group(copy, name).putConsumer(consumer)));
            group.visitPending(null, StreamId.MIN, false, entry -> {
                receiver.accept(copy -> group(copy, name).putPending(entry));
                return true;
            });
        }
    }

    private static ConsumerGroup group(Value stream, Bytes name) {
        return requireNonNull(((StreamValue) stream).group(name));
    }
}
