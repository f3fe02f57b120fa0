package io.mortise.hyperloglog;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The HyperLogLog at one key, for the length of a command. An absent key reads as an empty one.
 *
 * <pre>
 * 0      4      5        8                                  16
 * | HYLL | form | unused | cached count, low byte first     | registers: {@link DenseRegisters} (form 0) or {@link SparseRegisters} (1)
 *                          its top bit marks it as stale
 * </pre>
 *
 * <p>Dense registers are changed in place. Sparse ones are changed in a copy, which {@link #save} writes back.
 */
final class HyperLogLog {
    static final int HEADER_BYTES = 16;

    private static final Bytes MAGIC = Bytes.of("HYLL");
    private static final int FORM = 4;
    private static final int CACHE = 8;
    private static final byte DENSE = 0;
    private static final byte SPARSE = 1;
    private static final int STALE = 0x80;

    private final Keyspace keyspace;
    private final Key key;
    private final long maxSparseBytes;
    private final StringValue string;
    private final boolean exists;
    private final byte[] header = new byte[HEADER_BYTES];

    /** The copy of the sparse registers, once they have been needed. */
    private @Nullable SparseRegisters sparse;

    HyperLogLog(Keyspace keyspace, Key key, long maxSparseBytes) {
        this.keyspace = keyspace;
        this.key = key;
        this.maxSparseBytes = maxSparseBytes;
        string = keyspace.string(key);
        long size = string.size();
        exists = size > 0 || keyspace.details(key) != null;
        if (!exists) {
            MAGIC.copyTo(header, 0);
            header[FORM] = SPARSE;
            return;
        }
        if (size >= HEADER_BYTES) {
            string.read(0, HEADER_BYTES).copyTo(header, 0);
        }
        boolean fitsForm = isDense() ? size == HEADER_BYTES + DenseRegisters.BYTES : header[FORM] == SPARSE;
        if (!fitsForm || !MAGIC.equalsRange(header, 0, MAGIC.length())) {
            throw new CommandException("WRONGTYPE Key is not a valid HyperLogLog string value.");
        }
    }

    boolean exists() {
        return exists;
    }

    boolean isDense() {
        return header[FORM] == DENSE;
    }

    /**
     * Raises a register to the rank, and returns whether it was lower. If it was, the caller must call {@link #save}.
     */
    boolean raise(int index, int rank) {
        if (isDense()) {
            return DenseRegisters.raise(string, HEADER_BYTES, index, rank);
        }
        SparseRegisters.Outcome outcome = sparse().raise(index, rank, maxSparseBytes - HEADER_BYTES);
        if (outcome == SparseRegisters.Outcome.NO_ROOM) {
            Registers registers = registers();
            registers.raise(index, rank);
            saveDense(registers);
        }
        return outcome != SparseRegisters.Outcome.UNCHANGED;
    }

    /**
     * Raises every register to its value in the union, and saves the result. The union must include this HyperLogLog.
     */
    void raiseTo(Registers union, boolean dense) {
        if (dense) {
            saveDense(union);
            return;
        }
        for (int index = 0; index < Registers.COUNT; index++) {
            if (union.get(index) > 0) {
                raise(index, union.get(index));
            }
        }
        save();
    }

    /** Completes a change, which makes the cached count stale. */
    void save() {
        header[HEADER_BYTES - 1] |= (byte) STALE;
        if (isDense()) {
            string.write(0, Bytes.wrap(header));
        } else {
            replace(sparse().bytes());
        }
    }

    /** Returns the estimate. It uses the cached count if that is valid, and otherwise computes and caches it. */
    long count() {
        ByteBuffer fields = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN);
        if ((header[HEADER_BYTES - 1] & STALE) != 0) {
            fields.putLong(CACHE, registers().estimate());
            string.write(0, Bytes.wrap(header));
        }
        return fields.getLong(CACHE);
    }

    void addTo(Registers union) {
        if (isDense()) {
            DenseRegisters.addTo(union, string.read(HEADER_BYTES, DenseRegisters.BYTES));
        } else {
            sparse().addTo(union);
        }
    }

    private Registers registers() {
        Registers registers = new Registers();
        addTo(registers);
        return registers;
    }

    private SparseRegisters sparse() {
        if (sparse == null) {
            sparse = exists ? SparseRegisters.read(string, HEADER_BYTES) : new SparseRegisters();
        }
        return sparse;
    }

    private void saveDense(Registers registers) {
        header[FORM] = DENSE;
        header[HEADER_BYTES - 1] |= (byte) STALE;
        replace(DenseRegisters.pack(registers));
    }

    private void replace(Bytes registers) {
        byte[] whole = Arrays.copyOf(header, HEADER_BYTES + registers.length());
        registers.copyTo(whole, HEADER_BYTES);
        if (whole.length < string.size()) {
            keyspace.set(key, Bytes.EMPTY, Expiry.KEEP);
        }
        string.write(0, Bytes.wrap(whole));
    }
}
