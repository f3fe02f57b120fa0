package io.mortise.strings;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The longest common subsequence of two strings. If there are several, this is the one that Redis picks.
 *
 * <p>The classic table has a row for each byte of the first string, and a column for each byte of the second. A cell
 * holds the length of the answer for those two prefixes. Along a row that length rises by 0 or 1, so one bit for each
 * cell is enough, and one addition computes 64 cells. This is the bit-parallel method of Allison and Dix. Rows are
 * stored without padding, so that a narrow table wastes no memory.
 */
final class CommonSubsequence {

    /** A run of the subsequence that is unbroken in both strings, and where it starts in each. */
    record Match(int inFirst, int inSecond, int length) {}

    private final Bytes first;
    private final Bytes second;

    /** Bit {@code row × columns + column} is set where the length rises. */
    private final long[] rises;

    private final List<Match> matches = new ArrayList<>();

    /** Takes time and memory in proportion to the product of the lengths, which the caller must bound. */
    CommonSubsequence(Bytes first, Bytes second) {
        this.first = first;
        this.second = second;
        this.rises = new long[(int) (cell(first.length(), 0) / Long.SIZE) + 2];
        fillTable();
        traceBack();
    }

    /**
     * Estimates the memory for strings of those lengths: the table, plus one row for each distinct byte of the first
     * string.
     */
    static long bytesNeeded(long rows, long columns) {
        return (rows + Math.min(rows, 256) + 1) * columns / Byte.SIZE;
    }

    /** The runs, from last to first. */
    List<Match> matches() {
        return matches;
    }

    int length() {
        return matches.stream().mapToInt(Match::length).sum();
    }

    Bytes bytes() {
        byte[] common = new byte[length()];
        int position = common.length;
        for (Match match : matches) {
            position -= match.length();
            first.slice(match.inFirst(), match.inFirst() + match.length()).copyTo(common, position);
        }
        return Bytes.wrap(common);
    }

    private void fillTable() {
        long[] level = new long[(second.length() + Long.SIZE - 1) / Long.SIZE]; // Set where the row does not rise.
        Arrays.fill(level, -1);
        long[][] occurrences = new long[256][];
        for (int row = 0; row < first.length(); row++) {
            int symbol = Byte.toUnsignedInt(first.at(row));
            if (occurrences[symbol] == null) {
                occurrences[symbol] = columnsOf(first.at(row), level.length);
            }
            advance(level, occurrences[symbol]);
            for (int token = 0; token < level.length; token++) {
                store(cell(row, token * Long.SIZE), ~level[token]);
            }
        }
    }

    private long[] columnsOf(byte symbol, int words) {
        long[] columns = new long[words];
        for (int column = second.indexOf(symbol, 0); column >= 0; column = second.indexOf(symbol, column + 1)) {
            columns[column / Long.SIZE] |= 1L << column;
        }
        return columns;
    }

    /**
     * Computes the next row. Each rise moves left to the first matching column in the run of non-rising cells before
     * it.
     */
    private static void advance(long[] level, long[] matching) {
        long carry = 0;
        for (int token = 0; token < level.length; token++) {
            long old = level[token];
            long matched = old & matching[token];
            long sum = old + matched + carry;
            carry = (matched | (old & ~sum)) >>> (Long.SIZE - 1);
            level[token] = sum | (old & ~matched);
        }
    }

    private void store(long cell, long bits) {
        int token = (int) (cell / Long.SIZE);
        int shift = (int) (cell % Long.SIZE);
        rises[token] |= bits << shift;
        rises[token + 1] |= shift == 0 ? 0 : bits >>> (Long.SIZE - shift);
    }

    private void traceBack() {
        int row = first.length() - 1;
        int column = second.length() - 1;
        while (row >= 0 && column >= 0) {
            int run = 0;
            while (run <= Math.min(row, column) && first.at(row - run) == second.at(column - run)) {
                run++;
            }
            if (run > 0) {
                row -= run;
                column -= run;
                matches.add(new Match(row + 1, column + 1, run));
            } else if (risesAt(cell(row, column))) {
                row--;
            } else {
                column--;
            }
        }
    }

    private boolean risesAt(long cell) {
        return (rises[(int) (cell / Long.SIZE)] & (1L << cell)) != 0;
    }

    private long cell(int row, int column) {
        return (long) row * second.length() + column;
    }
}
