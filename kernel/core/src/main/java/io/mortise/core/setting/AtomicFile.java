package io.mortise.core.setting;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.io.FileSync;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Replaces a file so that a crash leaves the old content or the new, and nobody can read it who could not before. */
final class AtomicFile {

    private static final Logger LOG = LoggerFactory.getLogger(AtomicFile.class);

    private AtomicFile() {}

    static void replace(Path file, byte[] content) throws IOException {
        Path folder = requireNonNull(file.getParent());
        boolean posix = folder.getFileSystem().supportedFileAttributeViews().contains("posix");
        Path draft = createDraft(folder, file);
        try {
            Files.write(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (posix && Files.exists(file)) {
                copyAccess(Files.readAttributes(file, PosixFileAttributes.class), draft, file);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        FileSync.folder(folder);
    }

    /** At first only its owner can read it. */
    private static Path createDraft(Path folder, Path file) throws IOException {
        try {
            return Files.createTempFile(folder, "." + file.getFileName(), ".tmp");
        } catch (AccessDeniedException e) {
            throw new IOException("Permission denied for a new file in " + folder, e);
        }
    }

    /** Only root can give a file away. If the group cannot be kept, its rights do not pass to another. */
    private static void copyAccess(PosixFileAttributes old, Path draft, Path file) throws IOException {
        PosixFileAttributeView access = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        try {
            access.setGroup(old.group());
            access.setPermissions(old.permissions());
            access.setOwner(old.owner());
        } catch (FileSystemException e) {
            LOG.warn("{} now belongs to the server's user, and no longer to {}:{}", file, old.owner(), old.group());
        }
    }
}
