package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;

/**
 * Turns one string of LZF into pieces. The library decodes only into an array that holds the whole result, and Redis
 * compresses a string of any length as one run of these, each field holding a little less than it means:
 *
 * <pre>
 * 000lllll byte...              1 to 32 bytes as they are
 * lllddddd dddddddd             3 to 8 bytes, repeated from up to 8,192 bytes back
 * 111ddddd llllllll dddddddd    9 to 264 such bytes
 * </pre>
 */
final class LzfDecompressor {

    private static final int FARTHEST_MATCH = 1 << 13;
    private static final int LONGEST_MATCH = 264;
    private static final int LENGTH_SHIFT = 5;
    private static final int LOW_BITS = (1 << LENGTH_SHIFT) - 1;
    private static final int LONG_MATCH = 7;

    private final RdbInput input;
    private final long inputEnd;

    /** What a match can still reach of the earlier pieces, then the current one. */
    private final byte[] window = new byte[FARTHEST_MATCH + StringValueReader.PIECE + LONGEST_MATCH];

    private int end;
    private int left;

    /** For a string that starts where the input stands. */
    LzfDecompressor(RdbInput input, long compressedLength, int length) {
        this.input = input;
        this.inputEnd = input.offset() + compressedLength;
        this.left = length;
    }

    /** The next piece, which is valid until the next call. */
    Bytes next() throws IOException {
        int start = Math.min(end, FARTHEST_MATCH);
        System.arraycopy(window, end - start, window, 0, start);
        end = start;
        while (end - start < Math.min(left, StringValueReader.PIECE)) {
            input.check(input.offset() < inputEnd, RdbInput.DAMAGED_COMPRESSION);
            int control = input.unsignedByte();
            if (control <= LOW_BITS) {
                input.bytes(control + 1).copyTo(window, end);
                end += control + 1;
            } else {
                match(control);
            }
        }
        left -= end - start;
        input.check(left > 0 || (left == 0 && input.offset() == inputEnd), RdbInput.DAMAGED_COMPRESSION);
        return Bytes.wrap(window, start, end - start);
    }

    /** A match may overlap what it writes, so each copy takes only what is there, which doubles each time. */
    private void match(int control) throws IOException {
        int length = control >> LENGTH_SHIFT;
        int stop = end + 2 + length + (length == LONG_MATCH ? input.unsignedByte() : 0);
        int from = end - 1 - ((control & LOW_BITS) << Byte.SIZE | input.unsignedByte());
        input.check(from >= 0, RdbInput.DAMAGED_COMPRESSION);
        while (end < stop) {
            int count = Math.min(stop - end, end - from);
            System.arraycopy(window, from, window, end, count);
            end += count;
        }
    }
}
