package io.mortise.distribution.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CheckAofTest {
    private static final String COMPLETE = "*2\r\n$4\r\nINCR\r\n$1\r\nn\r\n";
    private static final String UNFINISHED = COMPLETE + "*2\r\n$4\r\nIN";

    @Test
    void onlyFixCutsAnUnfinishedWrite(@TempDir Path folder) throws IOException {
        Path aof = Files.writeString(folder.resolve("a.aof"), UNFINISHED);

        assertThat(check(aof.toString())).isEqualTo(CheckerSupport.UNSOUND);
        assertThat(Files.readString(aof)).isEqualTo(UNFINISHED);

        assertThat(check("--fix", aof.toString())).isEqualTo(CheckerSupport.SOUND);
        assertThat(Files.readString(aof)).isEqualTo(COMPLETE);
        assertThat(check(aof.toString())).isEqualTo(CheckerSupport.SOUND);
    }

    @Test
    void aFixNeverOverwritesAnEarlierCopy(@TempDir Path folder) throws IOException {
        Path aof = Files.writeString(folder.resolve("a.aof"), UNFINISHED);
        Path earlier = Files.writeString(folder.resolve("before-fix-1-a.aof"), "earlier");

        assertThat(check("--fix", aof.toString())).isEqualTo(CheckerSupport.SOUND);

        assertThat(Files.readString(earlier)).isEqualTo("earlier");
        assertThat(Files.readString(folder.resolve("before-fix-2-a.aof"))).isEqualTo(UNFINISHED);
    }

    private static int check(String... arguments) {
        return CheckerSupport.run(new CheckAof(), arguments);
    }
}
