package io.mortise.host.framework;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CacheFolderTest {

    @Test
    void closingDeletesItsOwnFolderAndNoOther() throws IOException {
        try (CacheFolder first = CacheFolder.create(() -> Path.of("unused"))) {
            CacheFolder second = CacheFolder.create(() -> Path.of("unused"));
            Files.createFile(
                    Files.createDirectory(second.path().resolve("bundle")).resolve("jar"));
            second.close();

            assertThat(second.path()).doesNotExist();
            assertThat(first.path()).exists();
        }
    }

    @Test
    void itsFilesAreTouchedOnceAnHour() throws IOException {
        Instant start = Instant.parse("2030-01-01T00:00:00Z");
        try (CacheFolder cache = CacheFolder.create(() -> Path.of("unused"))) {
            Path file = Files.createFile(cache.path().resolve("jar"));

            cache.touchFiles(start);
            cache.touchFiles(start.plus(Duration.ofMinutes(59)));
            assertThat(Files.getLastModifiedTime(file).toInstant()).isEqualTo(start);

            cache.touchFiles(start.plus(Duration.ofHours(1)));
            assertThat(Files.getLastModifiedTime(file).toInstant()).isEqualTo(start.plus(Duration.ofHours(1)));
        }
    }
}
