package io.mortise.coordination.raft;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The open segment of a Raft log whose end cannot be read, as after a power cut in the middle of a write.
 *
 * <pre>
 * segment:  "RaftLog1"  entry...  zeros
 * entry:    length:varint  protobuf  CRC-32C of both:4
 * </pre>
 *
 * @param intactBytes the length of the part that can be read
 * @param lastIndex the index of the last entry before the damage
 */
record TornSegment(Path file, int intactBytes, long lastIndex) {

    private static final String OPEN_PREFIX = "log_inprogress_";
    private static final int HEADER_BYTES = 8;

    /** Returns null if the folder has no open segment, or a whole one. */
    static @Nullable TornSegment find(Path segments) throws IOException {
        if (!Files.isDirectory(segments)) {
            return null;
        }
        try (DirectoryStream<Path> open = Files.newDirectoryStream(segments, OPEN_PREFIX + "[0-9]*")) {
            for (Path file : open) {
                TornSegment torn =
                        Files.isRegularFile(file) && file.toString().matches(".*_\\d{1,18}") ? scan(file) : null;
                if (torn != null) {
                    return torn;
                }
            }
        }
        return null;
    }

    private static @Nullable TornSegment scan(Path file) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        long lastIndex = Long.parseLong(file.getFileName().toString().substring(OPEN_PREFIX.length())) - 1;
        int intact = Math.min(HEADER_BYTES, bytes.length);
        for (int end = entryEnd(bytes, intact); end > 0; end = entryEnd(bytes, intact)) {
            intact = end;
            lastIndex++;
        }
        boolean whole = IntStream.range(intact, bytes.length).allMatch(at -> bytes[at] == 0);
        return whole ? null : new TornSegment(file, intact, lastIndex);
    }

    /** Where the entry at that position ends, or -1 if there is no valid one. */
    private static int entryEnd(byte[] bytes, int start) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes, start, bytes.length - start);
            int length = in.readRawVarint32();
            in.skipRawBytes(length);
            CRC32C checksum = new CRC32C();
            checksum.update(bytes, start, in.getTotalBytesRead());
            boolean valid = length > 0 && Integer.reverseBytes(in.readRawLittleEndian32()) == (int) checksum.getValue();
            return valid ? start + in.getTotalBytesRead() : -1;
        } catch (IOException cutShort) {
            return -1;
        }
    }

    /** Cuts the damaged end off. */
    void truncate() throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(intactBytes);
            channel.force(true);
        }
    }
}
