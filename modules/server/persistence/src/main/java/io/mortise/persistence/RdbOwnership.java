package io.mortise.persistence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Knows which RDB file the server last saved or loaded. Only that one is ever overwritten.
 *
 * <p>While there is an AOF, the file {@code mortise.lastsave} records that RDB file's fingerprint, so that the next start
 * can tell it from a restored backup. The record is deleted before a save replaces the RDB file, and written again
 * afterwards. A crash therefore leaves a true record or none.
 */
final class RdbOwnership {
    private static final String HEADER = "mortise-lastsave 1\n";
    private static final Pattern RECORD = Pattern.compile(HEADER + "(\\S+)\n");

    private final DataFolder folder;
    private final Path recordFile;

    /** The fingerprint, or null while the RDB file that the start found is not the server's own. */
    private volatile @Nullable String own;

    RdbOwnership(DataFolder folder, Path recordFile) {
        this.folder = folder;
        this.recordFile = recordFile;
    }

    /** Treats the current RDB file, or its absence, as the server's own. */
    void claim() throws IOException {
        own = RdbAofPrecedence.fingerprint(folder.rdbFile);
    }

    /** The fingerprint in the record, or null if the record is missing or torn. */
    @Nullable
    String recorded() throws IOException {
        if (Files.notExists(recordFile)) {
            return null;
        }
        Matcher record = RECORD.matcher(new String(Files.readAllBytes(recordFile), UTF_8));
        return record.matches() ? record.group(1) : null;
    }

    /** Puts a finished save in place. An RDB file that is not the server's own is renamed first. */
    void replace(Path saved, long now) throws IOException {
        String next = RdbAofPrecedence.fingerprint(saved);
        boolean hasAof = Files.exists(folder.aofFolder);
        if (hasAof) {
            deleteRecord();
        }
        if (!RdbAofPrecedence.fingerprint(folder.rdbFile).equals(own)) {
            folder.setAside(folder.rdbFile, now);
        }
        folder.disk.rename(saved, folder.rdbFile);
        own = next;
        folder.syncRoot();
        if (hasAof) {
            IoAction.runQuietly("write " + recordFile, () -> writeRecord(next));
        }
    }

    /** Brings the record up to date, before a manifest is written that supersedes the RDB file. */
    void updateRecord() throws IOException {
        if (Files.exists(folder.rdbFile)) {
            folder.syncRoot(); // After a save that failed at its last step, a crash could bring the older file back.
        }
        String current = own;
        if (current == null) {
            deleteRecord();
        } else if (!current.equals(recorded())) {
            writeRecord(current);
        }
    }

    private void writeRecord(String fingerprint) throws IOException {
        try (OpenFile file = folder.disk.open(recordFile, 0)) {
            file.write(ByteBuffer.wrap((HEADER + fingerprint + "\n").getBytes(UTF_8)));
            file.sync();
        }
    }

    private void deleteRecord() throws IOException {
        folder.disk.delete(recordFile);
        folder.syncRoot();
    }
}
