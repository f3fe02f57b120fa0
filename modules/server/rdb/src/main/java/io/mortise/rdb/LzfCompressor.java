package io.mortise.rdb;

import com.ning.compress.BufferRecycler;
import com.ning.compress.lzf.ChunkEncoder;
import com.ning.compress.lzf.LZFChunk;
import com.ning.compress.lzf.util.ChunkEncoderFactory;
import io.mortise.api.bytes.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Turns pieces of a string into LZF. No piece refers to another, so their results can be joined. Two compressors that
 * are given the same pieces give the same results.
 */
final class LzfCompressor {

    static final int LONGEST_PIECE = LZFChunk.MAX_CHUNK_LEN;

    private static final int LONGEST_LITERAL = 32;

    private final ChunkEncoder encoder;
    private final byte[] result;

    LzfCompressor(int longestPiece) {
        this.encoder = ChunkEncoderFactory.safeNonAllocatingInstance(longestPiece, new BufferRecycler());
        this.result = new byte[longestPiece + longestPiece / LONGEST_LITERAL + 64];
    }

    /** The piece as LZF, which is valid until the next call; or null if that is no shorter. */
    @Nullable
    Bytes shrink(Bytes piece) {
        int end = encoder.appendEncodedIfCompresses(piece.array(), 1, piece.offset(), piece.length(), result, 0);
        return end < 0
                ? null
                : Bytes.wrap(result, LZFChunk.HEADER_LEN_COMPRESSED, end - LZFChunk.HEADER_LEN_COMPRESSED);
    }

    /** The piece as LZF, even if that is longer. */
    Bytes encode(Bytes piece) {
        Bytes shrunk = shrink(piece);
        if (shrunk != null) {
            return shrunk;
        }
        int end = 0;
        for (int start = 0; start < piece.length(); start += LONGEST_LITERAL) {
            Bytes literal = piece.slice(start, Math.min(start + LONGEST_LITERAL, piece.length()));
            result[end] = (byte) (literal.length() - 1);
            literal.copyTo(result, end + 1);
            end += 1 + literal.length();
        }
        return Bytes.wrap(result, 0, end);
    }
}
