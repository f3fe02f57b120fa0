package io.mortise.bloom;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.StringValue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A scalable Bloom filter, after Almeida and others: when the newest {@link BloomLayer} is full a larger one follows, with
 * half its error rate. The first has half the rate that was asked for, so the sum never passes that.
 *
 * <pre>
 * | error rate (8) | expansion (4) | layer | layer | ...
 * </pre>
 */
final class ScalableBloomFilter {

    private static final DataType TYPE = new DataType("bloom", 1);
    private static final int HEADER = 12;
    private static final int MAX_LAYERS = 1024;

    /** The bytes of the maximum string length that are reserved for the {@link DataType}'s tag. */
    private static final int TAG_ROOM = 64;

    private final StringValue string;
    private final int maxSize;
    private final List<BloomLayer> layers = new ArrayList<>();
    private double errorRate;
    private int expansion;

    /** Opens the filter at the command's key, which need not exist. */
    ScalableBloomFilter(Call call) {
        string = TYPE.string(call.keyspace(), call.key(1));
        maxSize = call.server().settings().maxStringLength() - TAG_ROOM;
        if (string.isEmpty()) {
            return;
        }
        ByteBuffer header = header(string, 0, HEADER);
        errorRate = header.getDouble();
        expansion = header.getInt();
        do {
            layers.add(new BloomLayer(string, exists() ? newest().end() : HEADER));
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

    boolean exists() {
        return !layers.isEmpty();
    }

    void create(BloomParameters parameters) {
        errorRate = parameters.errorRate();
        expansion = parameters.expansion();
        if (!fits(parameters.capacity())) {
            throw new CommandException("ERR the filter would be longer than proto-max-bulk-len");
        }
        ByteBuffer header = ByteBuffer.allocate(HEADER).putDouble(errorRate).putInt(expansion);
        string.write(0, Bytes.wrap(header.array()));
        layers.add(BloomLayer.append(string, parameters.capacity(), nextHalvings()));
    }

    boolean contains(Bytes item) {
        return contains(BloomLayer.hash(item));
    }

    /** Adds the item, and returns whether it is new. It throws, with nothing changed, if the filter is full. */
    boolean add(Bytes item) {
        long hash = BloomLayer.hash(item);
        if (contains(hash)) {
            return false;
        }
        if (newest().items() >= newest().capacity()) {
            grow();
        }
        newest().add(hash);
        return true;
    }

    long items() {
        return layers.stream().mapToLong(BloomLayer::items).sum();
    }

    long capacity() {
        return layers.stream().mapToLong(BloomLayer::capacity).sum();
    }

    long size() {
        return string.size();
    }

    int layerCount() {
        return layers.size();
    }

    int expansion() {
        return expansion;
    }

    private boolean contains(long hash) {
        return layers.stream().anyMatch(layer -> layer.contains(hash));
    }

    private void grow() {
        if (expansion == BloomParameters.NON_SCALING) {
            throw new CommandException("ERR non scaling filter is full");
        }
        long capacity = Math.multiplyExact(newest().capacity(), expansion);
        if (layers.size() == MAX_LAYERS || !fits(capacity)) {
            throw new CommandException("ERR the filter is full: it may have " + MAX_LAYERS
                    + " sub-filters, and be as long as proto-max-bulk-len");
        }
        layers.add(BloomLayer.append(string, capacity, nextHalvings()));
    }

    private boolean fits(long capacity) {
        return Math.max(HEADER, string.size()) + BloomLayer.size(capacity, nextHalvings()) <= maxSize;
    }

    /** Returns the next layer's error rate as a negated power of two: 3 means a rate of 1/8. */
    private double nextHalvings() {
        double asked = -Math.log(errorRate) / Math.log(2);
        return expansion == BloomParameters.NON_SCALING ? asked : asked + layers.size() + 1;
    }

    private BloomLayer newest() {
        return layers.get(layers.size() - 1);
    }
}
