package io.mortise.spi.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Calls {@code fsync} on files and folders, so that they survive a power failure. */
public final class FileSync {

    private FileSync() {}

    /** Syncs a file's content. The file is opened for writing, because Windows cannot sync a read-only handle. */
    public static void file(Path file) throws IOException {
        force(file, StandardOpenOption.WRITE);
    }

    /** Syncs a folder's entries. This does nothing on Windows, where Java cannot open a folder. */
    public static void folder(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            force(folder, StandardOpenOption.READ);
        }
    }

    private static void force(Path path, StandardOpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }
}
