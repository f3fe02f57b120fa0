package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedMapValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code SCANDUMP} and {@code LOADCHUNK} protocol of both kinds of filter. The header comes first, with the cursor 1.
 * The sub-filters' arrays follow in chunks. A chunk's cursor is 1 plus the number of array bytes up to its end.
 */
final class Chunks {

    static final long HEADER_CURSOR = 1;

    private static final int MAX_CHUNK_BYTES = 16 << 20;

    private Chunks() {}

    static void reply(Reply reply, long cursor, @Nullable Bytes chunk) {
        reply.array(2);
        reply.integer(cursor);
        reply.bulkOrNil(chunk);
    }

    /** Replies with the chunk that follows the cursor. After the last chunk, the reply is 0 and {@code end}. */
    static void replyWithNext(Reply reply, SortedMapValue filter, long cursor, @Nullable Bytes end) {
        Place place = locate(filter, cursor);
        if (place == null) {
            reply(reply, 0, end);
        } else {
            int length = Math.min(place.remaining, MAX_CHUNK_BYTES);
            reply(reply, cursor + length, filter.read(place.array, place.offset, length));
        }
    }

    /** Stores a chunk, or throws the first error if it starts in no array, or the second if it does not fit. */
    static void load(SortedMapValue filter, long cursor, Bytes chunk, String outside, String tooLong) {
        Place place = cursor > 0 ? locate(filter, cursor - chunk.length()) : null;
        if (place == null || chunk.length() > place.remaining) {
            throw new CommandException(place == null ? outside : tooLong);
        }
        filter.write(place.array, place.offset, chunk);
    }

    /**
     * Creates an empty filter, and journals that as the loading of its header. No other command gives every parameter, and
     * a reader of the journal may have other defaults.
     */
    static void create(Call call, Bytes loadCommand, Bytes header, Runnable creation) {
        call.journalAs(List.of(loadCommand, call.bytes(1), Bytes.of(HEADER_CURSOR), header), creation);
    }

    private static @Nullable Place locate(SortedMapValue filter, long cursor) {
        long offset = cursor - HEADER_CURSOR;
        for (int number = 0; cursor > 0 && number < filter.size() - 1; number++) {
            int length = filter.length(Fields.array(number));
            if (offset < length) {
                return new Place(Fields.array(number), (int) offset, length - (int) offset);
            }
            offset -= length;
        }
        return null;
    }

    private record Place(Bytes array, int offset, int remaining) {}
}
