package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import org.jspecify.annotations.Nullable;

/** Copies an entry element by element, which works between any two engines. */
final class Copier {

    private Copier() {}

    /** Copies the value and the expiry time into the entry that the target creates. */
    static void copy(Entry source, Target target) {
        Value original = source.value();
        Entry copy = target.create(source.type(), original instanceof StringValue string ? string.bytes() : null);
        switch (source.type()) {
            case STRING -> {}
            case LIST -> copyList((ListValue) original, (ListValue) copy.value());
            case SET -> ((SetValue) original).forEach(((SetValue) copy.value())::add);
            case SORTED_SET -> ((SortedSetValue) original).forEach(((SortedSetValue) copy.value())::put);
            case HASH -> copyHash((HashValue) original, (HashValue) copy.value());
            case STREAM -> copyStream((StreamValue) original, (StreamValue) copy.value());
        }
        if (source.expiresAt() != Expiry.NEVER) {
            copy.setExpiresAt(source.expiresAt());
        }
    }

    private static void copyList(ListValue original, ListValue copy) {
        original.visit(0, End.RIGHT, element -> {
            copy.push(End.RIGHT, element);
            return true;
        });
    }

    private static void copyHash(HashValue original, HashValue copy) {
        boolean expires = original.firstToExpire() != null;
        original.forEach((field, value) -> copy.put(field, value, expires ? original.expiresAt(field) : Expiry.NEVER));
    }

    private static void copyStream(StreamValue original, StreamValue copy) {
        original.forEach(copy::add);
        copy.setHistory(original.lastId(), original.entriesAdded(), original.maxDeletedId());
        for (ConsumerGroup group : original.groups()) {
            ConsumerGroup twin = copy.createGroup(group.name(), group.lastDeliveredId(), group.entriesRead());
            group.consumers().forEach(twin::putConsumer);
            group.visitPending(null, StreamId.MIN, false, entry -> {
                twin.putPending(entry);
                return true;
            });
        }
    }

    /** Creates the copy's entry: the string if there is one, else an empty value of the type. */
    interface Target {
        Entry create(ValueType type, @Nullable Bytes string);
    }
}
