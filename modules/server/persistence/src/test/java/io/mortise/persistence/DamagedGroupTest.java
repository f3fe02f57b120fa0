package io.mortise.persistence;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.host.StartupException;
import io.mortise.rdb.RdbChecker;
import io.mortise.rdb.RdbReader;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A loader finds the faults of a consumer group in the keyspace, and a checker in sets of its own. They must agree. */
final class DamagedGroupTest {

    /** The signature, and a stream with no entries. */
    private static final String START = "524544495330303039 0f 0161 00 000000";

    private static final String END_WITHOUT_CHECKSUM = "ff 0000000000000000";
    private static final String ID = "0000000000000001 0000000000000000";
    private static final String TIME = "0000000000000000";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            02 GROUP 00 00 GROUP 00 00                          | A consumer group appears twice
            01 GROUP 02 PENDING PENDING 01 NAMED 02 ID ID       | A pending entry appears twice
            01 GROUP 00 02 NAMED 00 NAMED 00                    | A consumer appears twice
            01 GROUP 00 02 NAMELESS 00 NAMELESS 00              | A consumer appears twice
            01 GROUP 00 01 NAMED 01 ID                          | A consumer owns an entry that is not pending
            01 GROUP 01 PENDING 01 NAMELESS 02 ID ID            | A consumer owns an entry that is not pending
            01 GROUP 01 PENDING 02 NAMELESS 01 ID NAMED 01 ID   | A consumer owns an entry that is not pending
            01 GROUP 01 PENDING 01 NAMELESS 00                  | A pending entry has no consumer
            01 GROUP 01 PENDING 00                              | A pending entry has no consumer
            """)
    void itIsRefused(String groups, String reason, @TempDir Path folder) throws IOException {
        String hex = START
                + groups.replace("GROUP", "0167 0000")
                        .replace("PENDING", ID + TIME + "00")
                        .replace("NAMELESS", "00" + TIME)
                        .replace("NAMED", "0163" + TIME)
                        .replace("ID", ID)
                + END_WITHOUT_CHECKSUM;
        Path rdbFile = Files.write(folder.resolve("dump.rdb"), HexFormat.of().parseHex(hex.replace(" ", "")));

        try (FileChannel file = FileChannel.open(rdbFile)) {
            assertThatThrownBy(() -> RdbChecker.check(new RdbReader(file, true)))
                    .hasMessageContaining(reason);
        }
        assertThatThrownBy(() -> Node.start(folder, "--appendonly no").close())
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(reason);
    }
}
