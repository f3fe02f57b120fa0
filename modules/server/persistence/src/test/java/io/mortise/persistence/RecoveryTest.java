package io.mortise.persistence;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.host.StartupException;
import io.mortise.client.Request;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RecoveryTest {
    private static final String DEFAULTS = "--save 3600 1";
    private static final String OFF = "--appendonly no";
    private static final String SAVING = "--appendonly no --save 3600 1";

    @TempDir
    Path folder;

    @Test
    void withBothSwitchedOffNothingIsWritten() throws Exception {
        try (Node node = Node.start(folder, OFF)) {
            node.call("SET key 1");
            assertThat(folder).isEmptyDirectory();
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aFolderWithOnlyADumpLoadsItAlsoWithTheAofOn() throws Exception {
        run(SAVING, "SET key 1");

        assertThat(run("", "INCR key")).isEqualTo(":2");
        assertThat(run("", "GET key")).isEqualTo("\"2\"");
    }

    @Test
    void theNewerOfDumpAndAofIsLoadedWhateverTheirTimes() throws Exception {
        run("", "SET key 1", "SAVE", "INCR key");
        postdate(folder.resolve("dump.rdb"));
        assertThat(run(SAVING, "INCR key")).isEqualTo(":3");

        postdate(increment());
        assertThat(run("", "INCR key")).isEqualTo(":4");

        postdate(folder.resolve("dump.rdb"));
        assertThat(run(OFF, "GET key")).isEqualTo("\"4\"");
    }

    @Test
    void aRestoredDumpEndsTheStartWithTheAofOnAndIsLoadedWithItOff() throws Exception {
        byte[] backup = backUpAndChange();
        Files.write(rdbFile(), backup);

        assertRefused(
                DEFAULTS, "To load dump.rdb, move appendonlydir away", "To load appendonlydir, move dump.rdb away");

        Map<Path, Bytes> aof = Node.files(folder.resolve("appendonlydir"));
        assertThat(run(SAVING, "GET key")).isEqualTo("\"saved\"");
        assertThat(Node.files(setAside("appendonlydir"))).isEqualTo(aof);
        assertThat(run(DEFAULTS, "GET key")).isEqualTo("\"saved\"");
    }

    @Test
    void aDumpThatIsRestoredWhileTheServerRunsIsNotSavedOver() throws Exception {
        byte[] backup = backUpAndChange();
        try (Node node = Node.start(folder, DEFAULTS)) {
            node.call("SET key later");
            Files.write(rdbFile(), backup);
        }
        assertThat(setAside("dump.rdb")).hasBinaryContent(backup);
        assertThat(run(DEFAULTS, "GET key")).isEqualTo("\"later\"");
    }

    @Test
    void aRewriteDoesNotHideADumpThatWasRestoredWhileTheServerRan() throws Exception {
        byte[] backup = backUpAndChange();
        try (Node node = Node.start(folder, "")) {
            Files.write(rdbFile(), backup);
            node.call("BGREWRITEAOF");
            node.settle();
        }
        assertRefused("", "either could be meant");
    }

    @Test
    void anAofThatIsRestoredWhileTheServerRunsIsNotRewrittenOver() throws Exception {
        try (Node node = Node.start(folder, SAVING)) {
            writeRedisAof("appended");
            node.call("SET key later");
        }
        assertThat(run(DEFAULTS, "GET key")).isEqualTo("\"later\"");
        assertThat(setAside("appendonlydir").resolve(increment().getFileName()))
                .content()
                .contains("appended");
    }

    @Test
    void withoutTheRecordOfTheLastSaveTheAofIsLoadedAndTheDumpIsKept() throws Exception {
        run("", "SET key 1", "SAVE", "INCR key");
        byte[] saved = Files.readAllBytes(rdbFile());
        Files.deleteIfExists(folder.resolve("mortise.lastsave"));

        assertThat(run("", "INCR key")).isEqualTo(":3");
        assertThat(run(DEFAULTS, "INCR key")).isEqualTo(":4");
        assertThat(run(DEFAULTS, "INCR key")).isEqualTo(":5");
        assertThat(setAside("dump.rdb")).hasBinaryContent(saved);
    }

    @ParameterizedTest
    @CsvSource({"no, dumped, appendonlydir", "yes, appended, dump.rdb"})
    void inAFolderFromRedisTheSettingChoosesAndTimesDoNot(String appendOnly, String value, String other)
            throws Exception {
        Files.write(rdbFile(), "REDIS0011\376\0\0\3key\6dumped\377\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1));
        writeRedisAof("appended");
        Files.setLastModifiedTime(other.equals("dump.rdb") ? increment() : rdbFile(), FileTime.fromMillis(0));

        assertRefused(DEFAULTS, "appendonly is not set", "--appendonly no", "--appendonly yes");

        String expected = '"' + value + '"';
        assertThat(run("--appendonly " + appendOnly, "GET key")).isEqualTo(expected);
        assertThat(run(DEFAULTS + " --appendonly " + appendOnly, "GET key")).isEqualTo(expected);
        assertThat(run(DEFAULTS, "GET key")).isEqualTo(expected);
        assertThat(setAside(other)).exists();
    }

    @Test
    void aSingleAofThatIsPutBesideOtherFilesEndsTheStart() throws Exception {
        run(SAVING, "SET key dumped");
        Path single = Files.write(folder.resolve("appendonly.aof"), encode("SET", "key", "appended"));
        assertRefused("", "To load appendonly.aof, move dump.rdb away");

        Files.delete(rdbFile());
        assertThat(run("", "APPEND key !")).isEqualTo(":9");
        assertThat(run("", "GET key")).isEqualTo("\"appended!\"");

        Files.write(single, encode("SET", "key", "restored"));
        assertRefused("", single + " has been put beside");
    }

    @Test
    void aStopFinishesSwitchingTheAofOn() throws Exception {
        run(OFF, "SET key 1", "CONFIG SET appendonly yes", "INCR key");

        assertThat(run(OFF, "GET key")).isEqualTo("\"2\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"*2\r\n$4\r\nINCR\r\n$3\r\nke", "*1\r\n$5\r\nMULTI\r\n*2\r\n$4\r\nINCR\r\n$3\r\nkey\r\n", "#CRC3"
            })
    void aTornTailIsCutUnlessTheSettingForbidsIt(String tail) throws Exception {
        run("", "SET key 1");
        Files.writeString(increment(), tail, APPEND);

        assertRefused("--aof-load-truncated no", "aof-load-truncated is no");
        assertThat(run("", "INCR key")).isEqualTo(":2");
        assertThat(run("--aof-load-truncated no", "INCR key")).isEqualTo(":3");
    }

    @Test
    void whatIsCutFromAnAofOfRedisIsKept() throws Exception {
        writeRedisAof("first");
        String behindADamagedLength = "*3\r\n$3\r\nSET\r\n$3\r\nkey\r\n$900\r\nsecond\r\n*1\r\n$4\r\nPING\r\n";
        Files.writeString(increment(), behindADamagedLength, APPEND);

        assertThat(run("", "GET key")).isEqualTo("\"first\"");
        assertThat(Node.files(folder)).containsValue(Bytes.of(behindADamagedLength));
    }

    @Test
    void commandsThatRedisHasAppendedAreLoadedAndSealed() throws Exception {
        run("", "SET key 1");
        Files.write(increment(), encode("INCR", "key"), APPEND);

        assertThat(run("", "INCR key")).isEqualTo(":3");
        assertThat(run("", "INCR key")).isEqualTo(":4");
    }

    @Test
    void damageStopsTheStartNamesThePlaceAndChangesNothing() throws Exception {
        run("", "SET key sound");
        String sound = Files.readString(increment());

        Files.writeString(increment(), sound.replace("sound", "round"));
        assertRefused("", increment() + " cannot be loaded at offset 0", "checksum");

        Files.writeString(increment(), sound + "*1\r\n$6\r\nNOSUCH\r\n");
        assertRefused("", "offset " + sound.length(), "unknown command 'NOSUCH'");

        Files.delete(increment());
        assertRefused("", increment() + " is missing");

        Files.delete(folder.resolve("appendonlydir/appendonly.aof.manifest"));
        assertRefused("", "appendonly.aof.manifest is missing");
    }

    @Test
    void anUnknownTypeInTheDumpStopsTheStartAndIsNotSavedOver() throws Exception {
        Files.writeString(folder.resolve("dump.rdb"), "REDIS0011c");

        assertRefused(SAVING, "dump.rdb cannot be loaded at offset 10", "type 99");
    }

    @Test
    void namesCannotLeaveTheFolder() throws Exception {
        for (String setting : List.of("dbfilename", "appendfilename", "appenddirname")) {
            assertRefused("--" + setting + " ../elsewhere", "can't be a path");
            assertThat(run(OFF, "CONFIG SET " + setting + " other"))
                    .contains(setting.equals("dbfilename") ? "can't set protected" : "can't set immutable");
        }
    }

    @Test
    void aRewriteAskedForWithinATransactionHoldsAllOfItOnce() throws Exception {
        try (Node node = Node.start(folder, "")) {
            List.of("MULTI", "INCR key", "BGREWRITEAOF", "INCR key").forEach(node::call);
            assertThat(node.call("EXEC")).contains("scheduled");
            node.settle();
        }
        assertThat(run("", "GET key")).isEqualTo("\"2\"");
        assertThat(folder.resolve("appendonlydir/appendonly.aof.2.base.rdb")).exists();
        assertThat(folder.resolve("appendonlydir/appendonly.aof.1.base.rdb")).doesNotExist();
    }

    @Test
    void growthStartsARewriteAndChangesStartASave() throws Exception {
        try (Node node = Node.start(folder, "--auto-aof-rewrite-min-size 1mb --save 1 1")) {
            node.call("SET key " + "x".repeat(3 << 20));
            Await.until(
                    "both have run",
                    Node.PATIENCE,
                    () -> node.reports("aof_rewrites:2") && node.reports("rdb_saves:1"));
        }
        assertThat(run("", "STRLEN key")).isEqualTo(":" + (3 << 20));
    }

    /** Starts a server, sends the requests, stops it, and returns the last reply. */
    private String run(String flags, String... requests) throws IOException, StartupException {
        try (Node node = Node.start(folder, flags)) {
            return Stream.of(requests).map(node::call).toList().get(requests.length - 1);
        }
    }

    private void assertRefused(String flags, String... message) throws IOException {
        Map<Path, Bytes> before = Node.files(folder);
        assertThatThrownBy(() -> Node.start(folder, flags))
                .isInstanceOf(StartupException.class)
                .hasMessageContainingAll(message);
        assertThat(Node.files(folder)).isEqualTo(before);
    }

    private byte[] backUpAndChange() throws IOException, StartupException {
        try (Node node = Node.start(folder, DEFAULTS)) {
            List.of("SET key saved", "SAVE").forEach(node::call);
            byte[] backup = Files.readAllBytes(rdbFile());
            assertThat(node.call("GETSET key changed")).isEqualTo("\"saved\"");
            return backup;
        }
    }

    private void writeRedisAof(String value) throws IOException {
        Files.createDirectory(folder.resolve("appendonlydir"));
        Files.write(increment(), encode("SET", "key", value));
        Files.writeString(
                folder.resolve("appendonlydir/appendonly.aof.manifest"),
                "file appendonly.aof.1.incr.aof seq 1 type i\n");
    }

    /** The one file or folder that has been renamed, which must have had that name. */
    private Path setAside(String name) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> renamed = files.filter(file -> file.toString().contains(".superseded-"))
                    .toList();
            assertThat(renamed).singleElement().asString().contains(name + ".superseded-");
            return renamed.get(0);
        }
    }

    private Path rdbFile() {
        return folder.resolve("dump.rdb");
    }

    private Path increment() {
        return folder.resolve("appendonlydir/appendonly.aof.1.incr.aof");
    }

    private static byte[] encode(Object... words) {
        return Request.of(words).encode();
    }

    private static void postdate(Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(3600)));
    }
}
