package io.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.persistence.aof.Manifest;
import io.mortise.rdb.RdbException;
import io.mortise.rdb.RdbReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of the dump and the append-only file is the newer. Each, as Mortise writes it, says how it stands to the
 * other, so that the answer depends on no clock and survives copying:
 *
 * <ul>
 *   <li>A manifest's note holds a random name, which rewrites keep, and the fingerprint of the dump that it supersedes.
 *   <li>A dump saved while the append-only file is live is stamped {@code within} that name.
 *   <li>Any other is stamped {@code after} the fingerprint of the append-only file that lay beside it.
 * </ul>
 *
 * Only where Redis or an operator has been at the files do times decide.
 */
final class Succession {
    static final String AUX_FIELD = "mortise-aof";

    private static final String WITHIN = "within ";
    private static final int SAMPLE_SIZE = 4096;

    private Succession() {}

    /** The note for a manifest that supersedes the present dump. It keeps the name in an earlier note, if any. */
    static List<String> note(List<String> earlier, DataFolder folder) throws IOException {
        folder.secureDump();
        return List.of(earlier.isEmpty() ? UUID.randomUUID().toString() : earlier.get(0), fingerprint(folder.dump));
    }

    static String within(Manifest manifest) {
        return WITHIN + manifest.note().get(0);
    }

    static String after(DataFolder folder) throws IOException {
        StringBuilder fingerprints = new StringBuilder(fingerprint(folder.manifest));
        for (Path file : aofFiles(folder, folder.readManifest())) {
            fingerprints.append(fingerprint(file));
        }
        return "after " + UUID.nameUUIDFromBytes(fingerprints.toString().getBytes(UTF_8));
    }

    /** A text that changes when the dump or the append-only file does. */
    static String ofAllFiles(DataFolder folder) throws IOException {
        return fingerprint(folder.dump) + " " + after(folder);
    }

    /** Whether a dump with this stamp is passed over for the append-only file, which must then hold all that it does. */
    static boolean defersToAof(String stamp) {
        return stamp.startsWith(WITHIN);
    }

    /** The files of the append-only file, in order; none if there is none. */
    static List<Path> aofFiles(DataFolder folder, @Nullable Manifest manifest) {
        if (manifest != null) {
            return manifest.parts().stream().map(folder::path).toList();
        }
        return Files.notExists(folder.singleAof) ? List.of() : List.of(folder.singleAof);
    }

    /** Judges between a dump and an append-only file that both exist. If nothing tells, the preferred one wins. */
    static Verdict judge(DataFolder folder, @Nullable Manifest manifest, boolean prefersAof) throws IOException {
        Map<String, String> auxFields = auxFields(folder.dump);
        String stamp = auxFields.getOrDefault(AUX_FIELD, "");
        if (manifest != null
                && !manifest.note().isEmpty()
                && (stamp.equals(within(manifest)) || manifest.note().contains(fingerprint(folder.dump)))) {
            return new Verdict(true, true, !stamp.isEmpty());
        }
        if (stamp.equals(after(folder))) {
            return new Verdict(false, true, true);
        }
        long appended = 0;
        for (Path file : aofFiles(folder, manifest)) {
            appended = Math.max(appended, Files.getLastModifiedTime(file).toMillis());
        }
        // The dump's moment lies within the second that it names, and before its file was closed.
        long closed = Files.getLastModifiedTime(folder.dump).toMillis();
        long earliest = 1000 * Numbers.parseOr(Bytes.of(auxFields.getOrDefault("ctime", "")), closed / 1000);
        long latest = Math.min(closed, earliest + 999);
        return new Verdict(appended > latest || (appended >= earliest && prefersAof), false, false);
    }

    /** A dump that is too damaged to tell has none. If it is chosen, loading it says what is wrong. */
    private static Map<String, String> auxFields(Path dump) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(dump)) {
            return new RdbReader(channel, false).readHeader();
        } catch (RdbException damaged) {
            return Map.of();
        }
    }

    /** The size and both ends of a file, which for an RDB take in its time and its checksum. */
    private static String fingerprint(Path file) throws IOException {
        if (Files.notExists(file)) {
            return "none";
        }
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer ends = ByteBuffer.allocate(2 * SAMPLE_SIZE);
            channel.read(ends.slice(0, SAMPLE_SIZE), 0);
            channel.read(ends.slice(SAMPLE_SIZE, SAMPLE_SIZE), Math.max(0, channel.size() - SAMPLE_SIZE));
            return channel.size() + "-" + UUID.nameUUIDFromBytes(ends.array());
        }
    }

    /**
     * Which is the newer.
     *
     * @param isCertain whether the files themselves say so, rather than their times
     * @param mayOverwriteLoser whether the other is Mortise's own and certainly superseded
     */
    record Verdict(boolean aofIsNewer, boolean isCertain, boolean mayOverwriteLoser) {}
}
