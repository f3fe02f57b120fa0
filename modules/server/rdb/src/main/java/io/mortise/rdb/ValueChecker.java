package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks a value without storing it. It can remember the names of the elements, to find duplicates. */
class ValueChecker implements ValueSink {

    final boolean holdsNames;
    private final DataTypes types;
    private Set<Bytes> names = new HashSet<>();
    private Set<Bytes> consumers = new HashSet<>();
    private Set<StreamId> unclaimed = new HashSet<>();
    private Set<List<Bytes>> messages = new HashSet<>();
    private boolean hasElements;
    private int longStringLength;
    private long bytes;

    /** The fields of a module value are checked further if one of the types can decode them. */
    ValueChecker(boolean holdsNames, DataTypes types) {
        this.types = types;
        this.holdsNames = holdsNames;
    }

    /** Prepares for the next value. */
    final void reset() {
        if (!names.isEmpty()) {
            names = new HashSet<>();
        }
        if (!messages.isEmpty()) {
            messages = new HashSet<>();
        }
        hasElements = false;
        longStringLength = 0;
        bytes = 0;
    }

    /** The length of a string that came in pieces, or 0. */
    final int longStringLength() {
        return longStringLength;
    }

    /** The length of all the value's elements, which may be far more than they take compressed. */
    final long bytes() {
        return bytes;
    }

    /** Whether a list, set, sorted set or hash had any element. */
    final boolean hasElements() {
        return hasElements;
    }

    @Override
    public void string(Bytes value) {
        bytes += value.length();
    }

    @Override
    public void stringPiece(int length, int offset, Bytes piece) {
        longStringLength = length;
        bytes += piece.length();
    }

    @Override
    public void element(Bytes element) {
        hasElements = true;
        bytes += element.length();
    }

    @Override
    public boolean member(Bytes member) {
        element(member);
        return !holdsNames || names.add(member.copy());
    }

    @Override
    public boolean scored(Bytes member, double score) {
        return member(member);
    }

    @Override
    public boolean field(Bytes field, Bytes value, long expiresAt) {
        bytes += value.length();
        return member(field);
    }

    @Override
    public void module(ModuleInput fields) {
        if (holdsNames && ModuleValueFormat.decodes(fields, types)) {
            ModuleValueFormat.read(fields, types, tag -> {}, SortedMapValue.inMemory());
        } else {
            fields.skip();
        }
        hasElements = true;
        bytes += fields.stringBytes();
    }

    @Override
    public void entry(StreamId id, List<Bytes> fields) {
        bytes += fields.stream().mapToLong(Bytes::length).sum();
    }

    @Override
    public boolean group(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        consumers = new HashSet<>();
        unclaimed = new HashSet<>();
        return !holdsNames || names.add(name.copy());
    }

    @Override
    public boolean delivery(StreamId id, long deliveredAt, long deliveries) {
        return !holdsNames || unclaimed.add(id);
    }

    @Override
    public boolean consumer(StreamConsumer consumer) {
        return !holdsNames || consumers.add(consumer.name().copy());
    }

    @Override
    public boolean claim(StreamId id, Bytes consumer) {
        return !holdsNames || unclaimed.remove(id);
    }

    @Override
    public boolean release(StreamId id) {
        return claim(id, Bytes.EMPTY);
    }

    @Override
    public boolean message(Bytes producer, Bytes message, StreamId id) {
        bytes += message.length();
        return !holdsNames || messages.add(List.of(producer, message.copy()));
    }
}
