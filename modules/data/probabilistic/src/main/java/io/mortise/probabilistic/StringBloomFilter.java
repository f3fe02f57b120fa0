package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.StringValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A scalable Bloom filter that the former {@code mortise-bloom} plug-in has stored, as a tagged string. Its hash function is
 * not RedisBloom's, and a filter does not hold its items, so it cannot be converted. Such filters are served and grow in their
 * own format, but no new one is created. Numbers are big-endian.
 *
 * <pre>
 * | error rate (8) | expansion (4) | layer | layer | ...
 * </pre>
 */
final class StringBloomFilter implements Membership {

    private static final DataType TYPE = new DataType("bloom", 1);
    private static final int HEADER = 12;
    private static final int MAX_LAYERS = 1024;
    private static final int NON_SCALING = 0;

    /** The bytes of the maximum string length that are reserved for the {@link DataType}'s tag. */
    private static final int TAG_ROOM = 64;

    private final StringValue string;
    private final int maxSize;
    private final List<StringSubFilter> layers = new ArrayList<>();
    private final double errorRate;
    private final int expansion;

    /** Opens the filter at the command's existing key. Throws {@code WRONGTYPE} for any other value. */
    StringBloomFilter(Call call) {
        string = TYPE.string(call.keyspace(), call.key(1));
        maxSize = call.server().settings().maxStringLength() - TAG_ROOM;
        ByteBuffer header = header(string, 0, HEADER);
        errorRate = header.getDouble();
        expansion = header.getInt();
        do {
            layers.add(new StringSubFilter(string, layers.isEmpty() ? HEADER : newest().end()));
        } while (newest().end() < string.size() && layers.size() < MAX_LAYERS);
        if (!(errorRate > 0 && errorRate < 1) || expansion < 0 || newest().capacity() > (long) Byte.SIZE << 31) {
            throw damaged();
        }
    }

    /** Reads a header, and checks that it is complete. A client can damage the filter with string commands. */
    static ByteBuffer header(StringValue string, int start, int length) {
        if (string.size() - start < length) {
            throw damaged();
        }
        return ByteBuffer.wrap(string.read(start, length).toArray());
    }

    static CommandException damaged() {
        return new CommandException("ERR the key holds a damaged Bloom filter");
    }

    @Override
    public boolean contains(Bytes item) {
        return contains(StringSubFilter.hash(item));
    }

    @Override
    public boolean add(Bytes item) {
        long hash = StringSubFilter.hash(item);
        if (contains(hash)) {
            return false;
        }
        if (newest().items() >= newest().capacity()) {
            grow();
        }
        newest().add(hash);
        return true;
    }

    @Override
    public Summary summary() {
        return new Summary(
                layers.stream().mapToLong(StringSubFilter::capacity).sum(),
                string.size(),
                layers.size(),
                layers.stream().mapToLong(StringSubFilter::items).sum(),
                expansion == NON_SCALING ? null : expansion);
    }

    private boolean contains(long hash) {
        return layers.stream().anyMatch(layer -> layer.contains(hash));
    }

    private void grow() {
        if (expansion == NON_SCALING) {
            throw new CommandException("ERR non scaling filter is full");
        }
        long capacity = Math.multiplyExact(newest().capacity(), expansion);
        if (layers.size() == MAX_LAYERS || !fits(capacity)) {
            throw new CommandException("ERR the filter is full: it may have " + MAX_LAYERS
                    + " sub-filters, and be as long as proto-max-bulk-len");
        }
        layers.add(StringSubFilter.append(string, capacity, nextHalvings()));
    }

    private boolean fits(long capacity) {
        return string.size() + StringSubFilter.size(capacity, nextHalvings()) <= maxSize;
    }

    /** Returns the next layer's error rate as a negated power of two: 3 means a rate of 1/8. */
    private double nextHalvings() {
        return -Math.log(errorRate) / Math.log(2) + layers.size() + 1;
    }

    private StringSubFilter newest() {
        return layers.get(layers.size() - 1);
    }
}
