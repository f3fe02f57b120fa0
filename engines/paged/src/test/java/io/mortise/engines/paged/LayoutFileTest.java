package io.mortise.engines.paged;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.engines.paged.files.LayoutFile;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class LayoutFileTest {

    /** A zip file stands in for Windows: it is not POSIX, and its folders cannot be opened. */
    @Test
    void aStoreIsKeptWhereFoldersCannotBeOpened(@TempDir Path temporary) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(temporary.resolve("disk.zip"), Map.of("create", true))) {
            LayoutFile layout = new LayoutFile(Files.createDirectory(zip.getPath("/store")), 1);
            layout.keep(42);
            assertThat(layout.read().get()).isEqualTo(42);
        }
    }
}
