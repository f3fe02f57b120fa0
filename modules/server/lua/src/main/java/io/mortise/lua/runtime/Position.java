package io.mortise.lua.runtime;

import io.mortise.lua.syntax.ChunkNames;

/** A line of a chunk, or one of the two kinds of call that have none. */
public record Position(String chunkName, int line) {
    /** Within a builtin. */
    public static final Position BUILTIN = new Position("=[C]", -1);

    /** Within a call that a tail call has replaced. */
    public static final Position TAIL_CALL = new Position("=(tail call)", -1);

    /** What an error message starts with, such as {@code script:3: }. It is empty if there is no line. */
    public String prefix() {
        return line < 0 ? "" : ChunkNames.forRuntimeErrors(chunkName) + ":" + line + ": ";
    }
}
