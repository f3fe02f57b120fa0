package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a key's string: a short one whole, and a long one in pieces, since it may be longer than the heap. */
final class StringValueReader {

    static final int LONGEST_WHOLE = 1 << 20;
    static final int PIECE = 1 << 16;

    private final RdbInput input;

    // The long string that is under way.
    private @Nullable LzfDecompressor decompressor;
    private int length;
    private int done;

    StringValueReader(RdbInput input) {
        this.input = input;
    }

    /** Reads a string or its next piece, and tells whether that was its end. */
    boolean advance(ValueSink sink) throws IOException {
        Bytes whole = done == length ? begin() : null;
        if (whole != null) {
            sink.string(whole);
            return true;
        }
        Bytes piece = decompressor != null ? decompressor.next() : input.bytes(Math.min(PIECE, length - done));
        sink.stringPiece(length, done, piece);
        done += piece.length();
        return done == length;
    }

    /** Returns a short string, or gets ready for the pieces of a long one. */
    private @Nullable Bytes begin() throws IOException {
        int first = input.peek();
        if (first != LengthPrefix.COMPRESSED && first != LengthPrefix.LENGTH_32 && first != LengthPrefix.LENGTH_64) {
            return input.string();
        }
        boolean compressed = first == LengthPrefix.COMPRESSED;
        if (compressed) {
            input.unsignedByte();
        }
        long stored = input.length();
        long plain = compressed ? input.plainLength(stored) : stored;
        if (plain <= LONGEST_WHOLE) {
            return compressed ? input.decompress(stored, (int) plain) : input.bytes(stored);
        }
        input.expect(stored);
        length = (int) plain;
        done = 0;
        decompressor = compressed ? new LzfDecompressor(input, stored, length) : null;
        return null;
    }
}
