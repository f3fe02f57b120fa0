package io.mortise.rdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RdbReaderTest {

    @ParameterizedTest
    @EnumSource(Sample.class)
    void readsOldEncodings(Sample sample) throws IOException {
        assertThat(Transcript.of(sample.rdb())).isEqualTo(sample.content);
    }

    @Test
    void valkeyHasItsOwnMeaningForType22() throws IOException {
        byte[] rdb = Transcript.rdb("VALKEY080", "16 0161 02 0166 0176 0900000000000000 0167 0177 ffffffffffffffff");

        assertThat(Transcript.of(rdb)).isEqualTo("hash:a f=v@9 g=w");
    }

    @ParameterizedTest
    @ValueSource(strings = {"name='lib'", "\"name=lib\"", "'NAME=lib'", "name=\"l\\x69b\"", "\rname=lib\r"})
    void aLibraryHasTheNameUnderWhichItWasLoaded(String option) throws IOException {
        byte[] source = ("#!lua " + option + "\n-- name=other").getBytes(StandardCharsets.US_ASCII);
        String record = "f5 %02x %s".formatted(source.length, HexFormat.of().formatHex(source));

        assertThat(Transcript.of(Transcript.rdb("REDIS0011", record))).isEqualTo("library:lib");
    }

    @Test
    void aVersionBefore5HasNoChecksum() throws IOException {
        byte[] rdb = Transcript.rdb("REDIS0001", "00 0161 0162");

        assertThat(Transcript.of(Arrays.copyOf(rdb, rdb.length - Long.BYTES))).isEqualTo("string:a b");
    }

    @Test
    void whatAModuleHasAttachedToAKeyIsSkippedIfTheModuleAllowsIt() throws IOException {
        assertThat(Transcript.of(Transcript.rdb("REDIS0014", "f3 01 01000000 0207 00  00 0161 0162")))
                .isEqualTo("string:a b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            RADIS0011 | ""                              | The data does not start as an RDB does at offset 9
            REDIS0015 | ""                              | The version REDIS0015 is not supported at offset 9
            REDIS0012 | 06 0161                         | A module's value from a pre-release of Redis 4.0 cannot be loaded (key 'a') at offset 10
            REDIS0012 | 07 0161 00 09                   | A value of the type AAAAAAAAA is damaged: a field is of the wrong kind (key 'a') at offset 14
            REDIS0012 | f5 06 23216c75610a              | A function library has no name at offset 17
            REDIS0012 | 63 0161                         | The type 99 is unknown (key 'a') at offset 10
            VALKEY080 | 18 0161                         | The type 24 is unknown (key 'a') at offset 10
            REDIS0014 | f3 01 00000000 0207 00 00 0161 00 | A Redis module has attached data to a string, and forbids loading it without the module (key 'a') at offset 21
            REDIS0012 | 00 0161 00 00 0161 00           | A key appears twice (key 'a') at offset 16
            REDIS0012 | 02 010a 02 0131 c001            | An element appears twice (key '?') at offset 17
            REDIS0012 | 03 0161 01 0178 fd              | A score is not a number (key 'a') at offset 16
            REDIS0012 | 00 0161 80 70000000             | The data ends early (key 'a') at offset 17
            REDIS0012 | 00 0161 c3 02 8070000000 0078   | A compressed string has an impossible length (key 'a') at offset 19
            REDIS0012 | 00 0161 c3 02 05 0078           | A compressed string is damaged (key 'a') at offset 17
            REDIS0012 | 14 0161 09 09000000 0200 0101 ff | A packed value does not match its header (key 'a') at offset 22
            """)
    void aFaultIsNamedWithItsOffset(String signature, String records, String message) {
        assertThatThrownBy(() -> RdbChecker.check(Transcript.reader(Transcript.rdb(signature, records))))
                .isInstanceOf(RdbException.class)
                .hasMessage(message);
    }

    @Test
    void whatFollowsTheChecksumIsLeftForTheCaller(@TempDir Path folder) throws IOException {
        byte[] rdb = Transcript.rdb("REDIS0011", "fa 0161 c007");
        byte[] withTail = Arrays.copyOf(rdb, rdb.length + 3);
        RdbReader ofStream = Transcript.reader(withTail);

        RdbChecker.check(ofStream);
        try (FileChannel file = FileChannel.open(Files.write(folder.resolve("aof"), withTail))) {
            RdbChecker.check(new RdbReader(file, true));
            assertThat(file.position()).isEqualTo(rdb.length);
        }

        assertThat(ofStream.offset()).isEqualTo(rdb.length);
        assertThat(ofStream.readAhead().length()).isEqualTo(3);
        assertThat(ofStream.auxFields()).isEqualTo(Map.of("a", "7"));
    }

    @ParameterizedTest
    @EnumSource(Sample.class)
    void everyCutAndEveryChangedByteIsFound(Sample sample) {
        Random random = new Random(sample.ordinal());
        byte[] rdb = sample.rdb();
        // A changed signature can name a version that has no checksum.
        for (int index = "REDIS0012".length(); index < rdb.length; index++) {
            assertRefused(Arrays.copyOf(rdb, index));
            for (int round = 0; round < 20; round++) {
                byte[] changed = rdb.clone();
                changed[index] ^= (byte) random.nextInt(1, 256);
                assertRefused(changed);
            }
        }
    }

    private static void assertRefused(byte[] rdb) {
        assertThatThrownBy(
                        () -> RdbChecker.check(Transcript.reader(rdb)),
                        HexFormat.of().formatHex(rdb))
                .isInstanceOf(RdbException.class);
    }
}
