package io.mortise.coordination.raft;

import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.spi.io.FileSync;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A member's files. It is in a group exactly when the file {@code member} exists.
 *
 * <pre>
 * member   "mortise-member 1", then a checksum and: its id, its group's id, a recent state
 * raft/    Ratis's log and snapshots, once the member has been a voter
 * </pre>
 */
record MemberFiles(Path path) {

    private static final String FORMAT = "mortise-member 1";

    record Membership(String id, String group, byte[] replicated) {}

    Path file() {
        return path.resolve("member");
    }

    Path raft() {
        return path.resolve("raft");
    }

    /** Where Ratis keeps its log, its term and its vote. */
    Path segments(String group) {
        return raft().resolve(group).resolve("current");
    }

    @Nullable
    Membership read() throws IOException {
        if (!Files.exists(file())) {
            return null;
        }
        Decoder file = new Decoder(Files.readAllBytes(file()));
        if (!file.text().equals(FORMAT)) {
            throw new IllegalArgumentException("it does not have the format '" + FORMAT + "'");
        }
        long expected = file.number();
        byte[] content = file.bytes();
        if (checksum(content) != expected) {
            throw new IllegalArgumentException("its checksum is wrong");
        }
        Decoder fields = new Decoder(content);
        return new Membership(fields.text(), fields.text(), fields.bytes());
    }

    void write(Membership membership) throws IOException {
        byte[] content = new Encoder()
                .text(membership.id())
                .text(membership.group())
                .bytes(membership.replicated())
                .toArray();
        Files.createDirectories(path);
        replace(
                file(),
                new Encoder()
                        .text(FORMAT)
                        .number(checksum(content))
                        .bytes(content)
                        .toArray());
    }

    /** Writes a file so that a crash leaves either the old content or the new. */
    static void replace(Path file, byte[] content) throws IOException {
        Path temporary = file.resolveSibling("draft");
        try (FileChannel out = FileChannel.open(
                temporary, StandardOpenOption.CREATE, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            for (ByteBuffer rest = ByteBuffer.wrap(content); rest.hasRemaining(); ) {
                out.write(rest);
            }
            out.force(true);
        }
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        sync(file.toAbsolutePath().resolveSibling("."));
    }

    /** Forces a file, or the names in a folder, to the disk. */
    static void sync(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            FileSync.folder(path);
        } else {
            FileSync.file(path);
        }
    }

    /** Forces a folder and all that is in it to the disk. */
    static void syncAll(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList()) {
                sync(path);
            }
        }
    }

    void clear() throws IOException {
        Files.deleteIfExists(file());
        deleteLog();
    }

    void deleteLog() throws IOException {
        if (Files.exists(raft())) {
            try (Stream<Path> files = Files.walk(raft())) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static long checksum(byte[] content) {
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        return checksum.getValue();
    }
}
