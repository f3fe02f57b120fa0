package io.mortise.spi.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Makes files and their names outlast a power cut, as far as the file system allows. */
public final class FileSync {

    private FileSync() {}

    /** Syncs a file's content. The file is opened for writing, since Windows syncs no other handle. */
    public static void file(Path file) throws IOException {
        force(file, StandardOpenOption.WRITE);
    }

    /** Syncs the names in a folder. It does nothing outside POSIX file systems: Java cannot open a folder on Windows. */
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
