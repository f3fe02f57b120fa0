package io.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file in which a clean shutdown stores the replication ID and offset. It holds the fingerprint of the data files,
 * and start-up deletes it before changing any of them, so it is never applied to other data.
 */
final class ReplicationBookmark {

    private static final String HEADER = "mortise-bookmark 1";
    private static final String END = "end";

    private ReplicationBookmark() {}

    static void write(DataFolder folder, String text) throws IOException {
        String content = String.join("\n", HEADER, RdbAofPrecedence.ofAllFiles(folder), text, END, "");
        try (OpenFile file = folder.disk.open(folder.bookmark, 0)) {
            file.write(ByteBuffer.wrap(content.getBytes(UTF_8)));
            file.sync();
        }
    }

    /** Deletes the file, and returns its text if it is whole and still describes the data files. */
    static @Nullable String take(DataFolder folder) throws IOException {
        if (Files.notExists(folder.bookmark)) {
            return null;
        }
        List<String> lines =
                new String(Files.readAllBytes(folder.bookmark), UTF_8).lines().toList();
        boolean fits = lines.size() == 4
                && lines.equals(List.of(HEADER, RdbAofPrecedence.ofAllFiles(folder), lines.get(2), END));
        folder.deleteBookmark();
        return fits ? lines.get(2) : null;
    }
}
