package io.mortise.hyperloglog;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.StringValue;
import java.util.Arrays;

/**
 * Registers as runs of equal ranks. Each field holds its number less one.
 *
 * <pre>
 * 00llllll            up to 64 zeros
 * 01llllll llllllll   up to 16,384 zeros
 * 1rrrrrll            up to 4 registers of a rank up to 32
 * </pre>
 *
 * <p>The same registers can be cut into runs in many ways. Raising one splits its run and joins only the runs close by,
 * which gives the bytes that Redis has after the same changes. The bytes come from clients, so nothing is assumed of
 * them.
 */
final class SparseRegisters {
    private static final int LONG_ZEROS = 0x40;
    private static final int RANKED = 0x80;
    private static final int MAX_SHORT_ZEROS = 64;
    private static final int MAX_RANKED = 4;
    private static final int MAX_RANK = 32;

    /** A split run is at most two long runs of zeros and one register. */
    private static final int MAX_SPLIT_BYTES = 5;

    /** How many runs, from the one before a change, are tried for joining with the next. */
    private static final int JOIN_ATTEMPTS = 5;

    private byte[] runs;
    private int length;

    /** All zeros. */
    SparseRegisters() {
        runs = new byte[MAX_SPLIT_BYTES];
        length = putRun(runs, 0, 0, Registers.COUNT);
    }

    SparseRegisters(Bytes stored) {
        runs = stored.toArray();
        length = runs.length;
    }

    /** Reads the runs from the offset to the string's end, but at most two bytes for each register. */
    static SparseRegisters read(StringValue string, int offset) {
        long length = string.size() - offset;
        if (length > 2 * Registers.COUNT) {
            throw corrupt();
        }
        return new SparseRegisters(string.read(offset, (int) length));
    }

    Bytes bytes() {
        return Bytes.wrap(runs, 0, length);
    }

    void addTo(Registers union) {
        int index = 0;
        for (int run = 0; run < length; run += sizeAt(run)) {
            int end = index + countAt(run);
            if (end > Registers.COUNT) {
                throw corrupt();
            }
            for (int rank = rankAt(run); rank > 0 && index < end; index++) {
                union.raise(index, rank);
            }
            index = end;
        }
        if (index != Registers.COUNT) {
            throw corrupt();
        }
    }

    /** Raises a register to the rank, unless that would make the runs grow past {@code maxBytes}. */
    Outcome raise(int index, int rank, long maxBytes) {
        if (rank > MAX_RANK) {
            return Outcome.NO_ROOM;
        }
        int previous = 0;
        int run = 0;
        int before = index;
        for (int count = countAt(run); count <= before; count = countAt(run)) {
            before -= count;
            previous = run;
            run += sizeAt(run);
        }
        if (rankAt(run) >= rank) {
            return Outcome.UNCHANGED;
        }
        Bytes parts = split(run, before, rank);
        int growth = parts.length() - sizeAt(run);
        if (growth > 0 && length + growth > maxBytes) {
            return Outcome.NO_ROOM;
        }
        splice(run, sizeAt(run), parts);
        joinFrom(previous);
        return Outcome.RAISED;
    }

    /**
     * Returns the encoding of a run after one of its registers is set to the rank. {@code before} is that register's
     * index in the run.
     */
    private Bytes split(int run, int before, int rank) {
        byte[] parts = new byte[MAX_SPLIT_BYTES];
        int end = putRun(parts, 0, rankAt(run), before);
        end = putRun(parts, end, rank, 1);
        end = putRun(parts, end, rankAt(run), countAt(run) - before - 1);
        return Bytes.wrap(parts, 0, end);
    }

    private void joinFrom(int first) {
        int run = first;
        for (int attempt = 0; attempt < JOIN_ATTEMPTS && run + 1 < length; attempt++) {
            int rank = rankAt(run);
            if (rank > 0 && rank == rankAt(run + 1) && countAt(run) + countAt(run + 1) <= MAX_RANKED) {
                putRun(runs, run, rank, countAt(run) + countAt(run + 1));
                splice(run + 1, 1, Bytes.EMPTY);
            } else {
                run += sizeAt(run);
            }
        }
    }

    private void splice(int offset, int removed, Bytes inserted) {
        int newLength = length - removed + inserted.length();
        if (newLength > runs.length) {
            runs = Arrays.copyOf(runs, newLength + Math.min(newLength, DenseRegisters.BYTES));
        }
        System.arraycopy(runs, offset + removed, runs, offset + inserted.length(), length - offset - removed);
        inserted.copyTo(runs, offset);
        length = newLength;
    }

    private int sizeAt(int run) {
        return (runs[run] & (RANKED | LONG_ZEROS)) == LONG_ZEROS ? 2 : 1;
    }

    private int rankAt(int run) {
        return (runs[run] & RANKED) == 0 ? 0 : (runs[run] >> 2 & (MAX_RANK - 1)) + 1;
    }

    /** Returns the number of registers in the run. Throws if the run's bytes are cut off. */
    private int countAt(int run) {
        if (run >= length || run + sizeAt(run) > length) {
            throw corrupt();
        }
        int code = runs[run];
        if ((code & RANKED) != 0) {
            return (code & (MAX_RANKED - 1)) + 1;
        }
        return (code < LONG_ZEROS ? code : (code - LONG_ZEROS) << 8 | (runs[run + 1] & 0xff)) + 1;
    }

    /** Writes a run, unless it is empty, and returns the offset after it. */
    private static int putRun(byte[] target, int offset, int rank, int count) {
        if (count == 0) {
            return offset;
        }
        if (count > MAX_SHORT_ZEROS) {
            target[offset] = (byte) (LONG_ZEROS | (count - 1) >> 8);
            target[offset + 1] = (byte) (count - 1);
            return offset + 2;
        }
        target[offset] = (byte) (rank == 0 ? count - 1 : RANKED | (rank - 1) << 2 | (count - 1));
        return offset + 1;
    }

    private static CommandException corrupt() {
        return new CommandException("INVALIDOBJ Corrupted HLL object detected");
    }

    /** What came of raising a register. */
    enum Outcome {
        UNCHANGED,
        RAISED,
        /** Nothing was changed, and the dense form is needed. */
        NO_ROOM
    }
}
