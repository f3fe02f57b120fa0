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
 * Tells which of the dump and the append-only file is the newer. Each, as Mortise writes it, says how it stands to the
 * other, so that the answer depends on no clock and survives copying:
 *
 * <ul>
 *   <li>A manifest's note holds a random name, which rewrites keep, and the fingerprints of the dump and of the
 *       single-file AOF that it supersedes.
 *   <li>A dump saved while the append-only file is live is stamped {@code within} that name.
 *   <li>Any other is stamped {@code after} the fingerprint of the append-only file that lay beside it.
 * </ul>
 *
 * {@link DumpOwnership} tells the last dump from an earlier one that was copied back. Where Redis or an operator has been
 * at the files, nothing is guessed: the verdict says so, and the start follows {@code appendonly} or ends.
 */
final class RdbAofPrecedence {
    static final String AUX_FIELD = "mortise-aof";

    private static final String WITHIN = "within ";
    private static final int SAMPLE_SIZE = 4096;
    private static final int SINGLE_AOF_WORD = 2;

    private RdbAofPrecedence() {}

    /** The note for a manifest that supersedes the present dump. It keeps the name in an earlier note, if any. */
    static List<String> note(List<String> earlier, DataFolder folder) throws IOException {
        folder.dumpOwnership.updateRecord();
        return List.of(
                earlier.isEmpty() ? UUID.randomUUID().toString() : earlier.get(0),
                fingerprint(folder.dump),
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

    /** Judges between a dump and an append-only file that both exist. */
    static Verdict judge(DataFolder folder, @Nullable Manifest manifest) throws IOException {
        String stamp = auxFields(folder.dump).getOrDefault(AUX_FIELD, "");
        if (stamp.equals(after(folder))) {
            return Verdict.DUMP_IS_NEWER;
        }
        if (manifest == null || manifest.note().isEmpty()) {
            return stamp.isEmpty() ? Verdict.BOTH_FOREIGN : Verdict.UNRELATED;
        }
        String dump = fingerprint(folder.dump);
        if (!stamp.equals(within(manifest)) && !manifest.note().contains(dump)) {
            return Verdict.UNRELATED;
        }
        String lastSave = folder.dumpOwnership.recorded();
        if (lastSave == null) {
            return Verdict.AOF_IS_NEWER_THAN_UNRECORDED_DUMP;
        }
        return lastSave.equals(dump) ? Verdict.AOF_IS_NEWER : Verdict.UNRELATED;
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

    /** How the two stand to each other. */
    enum Verdict {
        /** The dump is the one that the server last saved or loaded, and the AOF holds all that it does. */
        AOF_IS_NEWER,
        /** The AOF holds all that the dump does, but no record says whether the dump is a restored backup. */
        AOF_IS_NEWER_THAN_UNRECORDED_DUMP,
        /** The dump was saved after the last write to the AOF. */
        DUMP_IS_NEWER,
        /** Mortise has written neither, as in a folder that comes from Redis. */
        BOTH_FOREIGN,
        /** One of them was restored, or written by another server. */
        UNRELATED
    }
}
