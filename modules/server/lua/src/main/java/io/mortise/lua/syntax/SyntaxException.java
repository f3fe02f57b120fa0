package io.mortise.lua.syntax;

import static java.util.Objects.requireNonNull;

/** The source is not Lua, or passes one of the language's limits. The message names the chunk and the line. */
public final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** The reason comes after the chunk's name and the line. */
    public SyntaxException(String chunkName, int line, String reason) {
        super(ChunkNames.forSyntaxErrors(chunkName) + ":" + line + ": " + reason, null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
