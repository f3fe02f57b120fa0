package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DiskTest {

    /** A zip file stands in for Windows: it is not POSIX, and its folders cannot be opened. */
    @Test
    void aFileIsReplacedWhereFoldersCannotBeOpened(@TempDir Path temporary) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(temporary.resolve("disk.zip"), Map.of("create", true))) {
            Path folder = Files.createDirectory(zip.getPath("/data"));
            Disk disk = new Disk();
            disk.rename(Files.writeString(folder.resolve("next"), "saved"), folder.resolve("dump"));
            disk.syncFolder(folder);
            assertThat(Files.readString(folder.resolve("dump"))).isEqualTo("saved");
        }
    }
}
