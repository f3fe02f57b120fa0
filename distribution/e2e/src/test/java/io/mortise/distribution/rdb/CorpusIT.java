package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Loads each file that a folder's {@code expected.tsv} lists. {@code docs/rdb.md} has the command. */
@EnabledIfSystemProperty(named = "rdb.corpus", matches = ".+")
class CorpusIT {

    @Test
    void everyFileGivesTheExpectedKeysAndDigest(@TempDir Path path) throws IOException {
        Path corpus = Path.of(System.getProperty("rdb.corpus"));
        List<String> lines = Files.readAllLines(corpus.resolve("expected.tsv"));
        SavedDataFolder folder = new SavedDataFolder(path, false);

        assertThat(lines.subList(1, lines.size())).isNotEmpty().allSatisfy(line -> {
            String[] columns = line.split("\t");
            Files.copy(corpus.resolve(columns[0]), folder.dump(), StandardCopyOption.REPLACE_EXISTING);
            try (ServerProcess mortise = folder.mortise();
                    RespClient client = mortise.connect()) {
                assertHolds(client, Long.parseLong(columns[2]), columns[3]);
                client.require("DEBUG", "RELOAD");
                assertHolds(client, Long.parseLong(columns[2]), columns[3]);
            }
        });
    }

    private static void assertHolds(RespClient client, long keys, String digest) {
        Matcher sizes = Pattern.compile(":keys=(\\d+)")
                .matcher(client.require("INFO", "keyspace").text());
        assertThat(sizes.results()
                        .mapToLong(size -> Long.parseLong(size.group(1)))
                        .sum())
                .isEqualTo(keys);
        assertThat(client.require("DEBUG", "DIGEST").text()).isEqualTo(digest);
    }
}
