package io.mortise.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class StoresFolderTest {

    /** A zip file stands in for Windows: it is not POSIX, and its folders cannot be opened. */
    @Test
    void theStampIsWrittenAndRemovedWhereFoldersCannotBeOpened(@TempDir Path temporary) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(temporary.resolve("disk.zip"), Map.of("create", true))) {
            StoresFolder folder = new StoresFolder(Files.createDirectory(zip.getPath("/stores")));
            folder.writeStamp(new byte[] {1, 2});
            assertThat(folder.readStamp()).containsExactly(1, 2);
            folder.removeStamp();
            assertThat(folder.hasStamp()).isFalse();
        }
    }
}
