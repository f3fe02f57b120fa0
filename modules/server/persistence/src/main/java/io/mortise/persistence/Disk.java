package io.mortise.persistence;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.mortise.spi.io.FileSync;
import io.mortise.spi.io.Folders;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Every change to the data files goes through this class, so that a test can inject failures and power cuts. */
class Disk {
    /** Opens a file for appending, after truncating it to the given size. A missing file is created. */
    OpenFile open(Path file, long keep) throws IOException {
        FileChannel channel = FileChannel.open(file, CREATE, WRITE);
        try {
            return new OpenFile(channel.truncate(keep).position(keep), () -> channel.force(false));
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Renames atomically, replacing any file of that name. The rename is durable once the folder has been synced. */
    void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Deletes a file. A folder that someone has put in its place is left alone, unless it is empty. */
    void delete(Path file) throws IOException {
        Files.deleteIfExists(file);
    }

    /** Deletes one of the server's own folders, with all that it holds. */
    void deleteFolder(Path folder) throws IOException {
        Folders.delete(folder);
    }

    void createFolder(Path folder) throws IOException {
        Files.createDirectories(folder);
    }

    /** Makes the folder's entries durable. */
    void syncFolder(Path folder) throws IOException {
        FileSync.folder(folder);
    }
}
