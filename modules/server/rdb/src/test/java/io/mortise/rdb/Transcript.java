package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.ValueType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** Writes down what a reader finds, as text. */
final class Transcript implements RdbSink {

    final Map<String, Map<String, Bytes>> states = new HashMap<>();

    private final List<String> words = new ArrayList<>();
    private final Map<StreamId, Long> deliveries = new HashMap<>();

    static RdbReader reader(byte[] rdb) {
        return new RdbReader(Channels.newChannel(new ByteArrayInputStream(rdb)), true);
    }

    static String of(byte[] rdb) throws IOException {
        RdbReader reader = reader(rdb);
        Transcript transcript = new Transcript();
        boolean more = true;
        while (more) {
            more = reader.advance(transcript);
        }
        return String.join(" ", transcript.words);
    }

    /** An RDB of that signature with these records, and its checksum. */
    static byte[] rdb(String signature, String hex) {
        byte[] records = HexFormat.of().parseHex(hex.replace(" ", "") + "ff");
        ByteBuffer rdb = ByteBuffer.allocate(signature.length() + records.length + Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(signature.getBytes(StandardCharsets.US_ASCII))
                .put(records);
        return rdb.putLong(Crc64.update(0, rdb.array(), 0, rdb.position())).array();
    }

    @Override
    public boolean select(int database) {
        return words.add("db" + database);
    }

    @Override
    public boolean library(String name, Bytes source) {
        return words.add("library:" + name);
    }

    @Override
    public void state(String state, String entry, Bytes value) {
        states.computeIfAbsent(state, absent -> new HashMap<>()).put(entry, value.copy());
    }

    @Override
    public boolean beginKey(Bytes name, ValueType type, long expiresAt) {
        return words.add(type.redisName() + ":" + name + time(expiresAt));
    }

    @Override
    public void endKey() {}

    @Override
    public void string(Bytes value) {
        element(value);
    }

    @Override
    public void stringPiece(int length, int offset, Bytes piece) {
        element(piece);
    }

    @Override
    public void element(Bytes element) {
        words.add(element.toString());
    }

    @Override
    public boolean member(Bytes member) {
        return words.add(member.toString());
    }

    @Override
    public boolean scored(Bytes member, double score) {
        return words.add(member + "=" + score);
    }

    @Override
    public boolean field(Bytes field, Bytes value, long expiresAt) {
        return words.add(field + "=" + value + time(expiresAt));
    }

    @Override
    public void entry(StreamId id, List<Bytes> fields) {
        words.add(id + "=" + fields);
    }

    @Override
    public void history(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
        words.add("last=" + lastId + " added=" + entriesAdded);
    }

    @Override
    public boolean group(Bytes name, StreamId lastDeliveredId, long entriesRead) {
        return words.add("group:" + name + " read=" + entriesRead);
    }

    @Override
    public boolean delivery(StreamId id, long deliveredAt, long count) {
        return deliveries.put(id, count) == null;
    }

    @Override
    public boolean consumer(StreamConsumer consumer) {
        return true;
    }

    @Override
    public boolean claim(StreamId id, Bytes consumer) {
        return words.add(id + ">" + consumer + "*" + deliveries.remove(id));
    }

    private static String time(long expiresAt) {
        return expiresAt == Expiry.NEVER ? "" : "@" + expiresAt;
    }

    @Override
    public boolean release(StreamId id) {
        return claim(id, Bytes.of("nobody"));
    }

    @Override
    public boolean message(Bytes producer, Bytes message, StreamId id) {
        return claim(id, Bytes.of(producer + "/" + message));
    }
}
