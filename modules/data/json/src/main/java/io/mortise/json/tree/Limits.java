package io.mortise.json.tree;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import org.jspecify.annotations.Nullable;

/** Bounds the documents, the texts and the memory that a client's command may use. */
public final class Limits {

    /** The deepest nesting of arrays and objects, as in RedisJSON. */
    public static final int MAX_DEPTH = 127;

    /** For work that no client has asked for, such as loading. Only the nesting and the cost of a path are limited. */
    public static final Limits NONE = new Limits(null);

    /** Text is at most about six times as long as the stored form, so such a document's text still fits in an array. */
    private static final int MAX_DOCUMENT_BYTES = 256 << 20;

    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

    /** The kernel is not asked for room below this many bytes. */
    private static final int SMALL = 64 << 10;

    private final @Nullable Call call;

    private Limits(@Nullable Call call) {
        this.call = call;
    }

    /** The limits for that command. */
    public static Limits of(Call call) {
        return new Limits(call);
    }

    /** The error for a value that would be nested deeper than {@link #MAX_DEPTH}. */
    public static CommandException tooDeep() {
        return new CommandException(
                "ERR recursion limit exceeded: a document may nest " + MAX_DEPTH + " arrays and objects");
    }

    /** Whether the command has already succeeded once. See {@link Call#isRepeat}. */
    public boolean isRepeat() {
        return call != null && call.isRepeat();
    }

    /** Refuses a document, or a text to be parsed, of that many bytes if it is above the limit. */
    public void checkDocumentSize(long bytes) {
        if (call != null && !call.isRepeat()) {
            int limit = Math.min(MAX_DOCUMENT_BYTES, call.maxStringLength());
            if (bytes > limit) {
                throw new CommandException("ERR a JSON document may have at most " + limit + " bytes");
            }
        }
    }

    /** Throws an {@code OOM} error unless the Java heap has room for that many objects and bytes. */
    public void requireRoom(long objects, long bytes) {
        if (call != null && objects + bytes >= SMALL) {
            call.requireRoom(objects, bytes);
        }
    }

    /** Throws an {@code OOM} error unless the storage engine has room for that many more bytes. */
    public void requireRoomToStore(long bytes) {
        if (call != null && bytes >= SMALL) {
            call.requireRoom(0, bytes);
            call.keyspace().requireRoom(bytes);
        }
    }

    /** The longest text or array that may be built. */
    int maxLength() {
        return call == null ? MAX_ARRAY_LENGTH : call.maxStringLength();
    }
}
