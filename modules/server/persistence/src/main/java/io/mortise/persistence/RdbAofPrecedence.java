package io.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 * Decides whether the RDB file or the AOF is newer. Mortise records in each how it relates to the other, so the answer
 * depends on no clock and survives copying:
 *
 * <ul>
 *   <li>A manifest's note holds a random name, which rewrites keep, and the fingerprints of the RDB file and of the
 *       single-file AOF that it supersedes.
 *   <li>An RDB file saved while the AOF is live is stamped {@code within} that name.
 *   <li>Any other is stamped {@code after} the fingerprint of the AOF that lay beside it.
 * </ul>
 *
 * {@link RdbOwnership} tells the last RDB file from an earlier one that was copied back. If Redis or an operator has
 * changed the files, nothing is guessed: the verdict says so, and start-up follows {@code appendonly} or fails.
 */
final class RdbAofPrecedence {
    static final String AUX_FIELD = "mortise-aof";

    private static final String WITHIN = "within ";
    private static final int SAMPLE_SIZE = 4096;
    private static final int SINGLE_AOF_WORD = 2;

    private RdbAofPrecedence() {}

    /** The note for a manifest that supersedes the present RDB file. It keeps the name in an earlier note, if any. */
    static List<String> note(List<String> earlier, DataFolder folder) throws IOException {
        folder.rdbOwnership.updateRecord();
        return List.of(
                earlier.isEmpty() ? UUID.randomUUID().toString() : earlier.get(0),
                fingerprint(folder.rdbFile),
                earlier.size() > SINGLE_AOF_WORD ? earlier.get(SINGLE_AOF_WORD) : fingerprint(folder.singleAof));
    }

    /** Whether a single-file AOF has been put beside the manifest since Mortise first wrote that manifest. */
    static boolean hasNewSingleAof(DataFolder folder, Manifest manifest) throws IOException {
        return manifest.note().size() > SINGLE_AOF_WORD
                && Files.exists(folder.singleAof)
                && !manifest.note().get(SINGLE_AOF_WORD).equals(fingerprint(folder.singleAof));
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

    /** A text that changes when the RDB file or the AOF does. */
    static String ofAllFiles(DataFolder folder) throws IOException {
        return fingerprint(folder.rdbFile) + " " + after(folder);
    }

    /** Whether an RDB file with this stamp is passed over for the AOF, which must then hold all that it does. */
    static boolean defersToAof(String stamp) {
        return stamp.startsWith(WITHIN);
    }

    /** The files of the AOF, in order; none if there is none. */
    static List<Path> aofFiles(DataFolder folder, @Nullable Manifest manifest) {
        if (manifest != null) {
            return manifest.parts().stream().map(folder::path).toList();
        }
        return Files.notExists(folder.singleAof) ? List.of() : List.of(folder.singleAof);
    }

    /** Compares an RDB file and an AOF that both exist. */
    static Verdict compare(DataFolder folder, @Nullable Manifest manifest) throws IOException {
        String stamp = auxFields(folder.rdbFile).getOrDefault(AUX_FIELD, "");
        if (stamp.equals(after(folder))) {
            return Verdict.DUMP_IS_NEWER;
        }
        if (manifest == null || manifest.note().isEmpty()) {
            return stamp.isEmpty() ? Verdict.BOTH_FOREIGN : Verdict.UNRELATED;
        }
        String rdbFile = fingerprint(folder.rdbFile);
        if (!stamp.equals(within(manifest)) && !manifest.note().contains(rdbFile)) {
            return Verdict.UNRELATED;
        }
        String lastSave = folder.rdbOwnership.recorded();
        if (lastSave == null) {
            return Verdict.AOF_IS_NEWER_THAN_UNRECORDED_DUMP;
        }
        return lastSave.equals(rdbFile) ? Verdict.AOF_IS_NEWER : Verdict.UNRELATED;
    }

    /** Returns no fields if the RDB file is damaged. If that file is chosen, loading it reports the damage. */
    private static Map<String, String> auxFields(Path rdbFile) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(rdbFile)) {
            return new RdbReader(channel, false).readHeader();
        } catch (RdbException damaged) {
            return Map.of();
        }
    }

    /** The size and both ends of a file, which for an RDB file include its time and its checksum. */
    static String fingerprint(Path file) throws IOException {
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

    /** How the RDB file and the AOF relate. */
    enum Verdict {
        /** The RDB file is the one that the server last saved or loaded, and the AOF holds all that it does. */
        AOF_IS_NEWER,
        /** The AOF holds all that the RDB file does, but no record says whether the RDB file is a restored backup. */
        AOF_IS_NEWER_THAN_UNRECORDED_DUMP,
        /** The RDB file was saved after the last write to the AOF. */
        DUMP_IS_NEWER,
        /** Mortise has written neither, as in a folder that comes from Redis. */
        BOTH_FOREIGN,
        /** One of them was restored, or written by another server. */
        UNRELATED
    }
}
