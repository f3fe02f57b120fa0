package io.mortise.lua.syntax;

/**
 * Shortens a chunk's name for error messages. A name is {@code =} and any text, {@code @} and a file name, or else the
 * chunk's source.
 */
public final class ChunkNames {
    private ChunkNames() {}

    public static String forRuntimeErrors(String name) {
        return shorten(name, 60);
    }

    static String forSyntaxErrors(String name) {
        return shorten(name, 80);
    }

    private static String shorten(String name, int width) {
        if (name.startsWith("=")) {
            return name.substring(1, Math.min(name.length(), width));
        }
        if (name.startsWith("@")) {
            int room = width - 8;
            return name.length() - 1 > room ? "..." + name.substring(name.length() - room) : name.substring(1);
        }
        int end = 0;
        while (end < Math.min(name.length(), width - 17) && name.charAt(end) != '\n' && name.charAt(end) != '\r') {
            end++;
        }
        return "[string \"" + name.substring(0, end) + (end < name.length() ? "..." : "") + "\"]";
    }
}
