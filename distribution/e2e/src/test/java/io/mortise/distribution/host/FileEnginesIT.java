package io.mortise.distribution.host;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The bundles {@code chronicle}, {@code mapdb} and {@code rocksdb}, as the zip has them. */
@Tag("slow")
final class FileEnginesIT {

    private static final Path SCRIPT =
            TestOptions.home().resolve("bin/mortise-server").toAbsolutePath();

    /** The calls by which Java code reaches a network, or asks a name server. */
    private static final String NETWORK_CALLS = "java\\.net\\.(\\w*Socket\\.(<init>|connect|send)|InetAddress\\.get\\w+"
            + "|URL\\.open\\w+|http\\..*)|java\\.nio\\.channels\\.\\w*(Socket|Datagram)Channel\\.(open|connect)";

    @TempDir
    private Path folder;

    static Stream<Arguments> enginesOnEachJava() throws IOException {
        return LaunchIT.javaHomes().stream()
                .flatMap(java -> Stream.of(Engine.CHRONICLE, Engine.MAPDB, Engine.ROCKSDB)
                        .map(engine -> arguments(engine, java)));
    }

    @ParameterizedTest
    @MethodSource("enginesOnEachJava")
    void itGrowsAndReopensWithoutWarningsCompilerOrClientSockets(Engine engine, Path java) throws Exception {
        Path classes = folder.resolve("classes.log");
        Map<String, String> environment = Map.of("JAVA_HOME", java.toString(), "JAVA_OPTS", logClassesTo(classes));
        String chunk = "x".repeat(3 << 20);
        for (int run = 1; run <= 2; run++) {
            int port = ScriptRun.freePort();
            try (ScriptRun server =
                    ScriptRun.of(SCRIPT, folder, environment, "--port", port, "--storage-engine", engine)) {
                server.awaitAnswer(port);
                try (RespClient client = RespClient.connect(port)) {
                    assertThat(client.require("APPEND", "text", chunk).integer())
                            .isEqualTo((long) run * chunk.length());
                    assertThat(client.require("GETRANGE", "text", 0, 2).text()).isEqualTo("xxx");
                }
                server.process().destroy();
                server.assertExit(0);
                assertThat(server.output()).allMatch(line -> line.matches(LaunchIT.INFORMATION));
            }
            assertThat(Files.readAllLines(classes))
                    .anyMatch(line -> line.contains("io.mortise.engines.paged.files.FreeSpace"))
                    .noneMatch(line -> line.contains("com.sun.tools.javac"))
                    .noneMatch(line -> line.matches(".*(NioSocketImpl|DatagramChannelImpl|HttpURLConnection) .*"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"CHRONICLE", "MAPDB", "ROCKSDB"})
    void theBundleHoldsNoCodeThatReachesANetwork(Engine engine) throws IOException {
        try (DirectoryStream<Path> bundles =
                        Files.newDirectoryStream(TestOptions.home().resolve("bundles"), "mortise-" + engine + "-*");
                JarFile jar = new JarFile(bundles.iterator().next().toFile())) {
            noClasses()
                    .that()
                    // This one opens a URL only to read a resource from the class path.
                    .doNotHaveFullyQualifiedName("net.openhft.chronicle.core.io.IOTools")
                    .should()
                    .callCodeUnitWhere(describe(
                            "the call reaches a network",
                            call -> (call.getTargetOwner().getName() + "." + call.getName()).matches(NETWORK_CALLS)))
                    .check(new ClassFileImporter().importJar(jar));
        }
    }

    @Test
    void aServerOnTheHeapLoadsNoneOfTheLibraries() throws IOException {
        Path classes = folder.resolve("classes.log");
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", logClassesTo(classes)));
                RespClient client = server.connect()) {
            client.require("SET", "key", "value");
            client.require("INFO", "everything");
            assertThat(Files.readAllLines(classes))
                    .anyMatch(line -> line.contains("HeapStore"))
                    .noneMatch(line -> line.matches(".* (net\\.openhft|org\\.mapdb|org\\.rocksdb|kotlin)\\..*"));
        }
    }

    @Test
    void chronicleNamesTheFlagsThatAJvmLacks() throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path home = TestOptions.home().toAbsolutePath();
        try (ScriptRun server = ScriptRun.of(
                java,
                folder,
                Map.of(),
                "-Dmortise.home=" + home,
                "-cp",
                home + "/lib/*",
                "io.mortise.host.Main",
                "--port",
                ScriptRun.freePort(),
                "--storage-engine",
                "chronicle")) {
            server.assertExit(1);
            assertThat(server.output()).anyMatch(line -> line.contains("--add-opens=java.base/java.lang.reflect"));
        }
    }

    @Test
    void whereRocksDbDoesNotLoadTheOtherEnginesWork() {
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of("JAVA_OPTS", "-Dos.arch=sparc"));
                RespClient client = server.connect()) {
            client.require("SET", "key", "value");
            for (int attempt = 0; attempt < 2; attempt++) {
                client.call("CONFIG", "SET", "storage-engine", "rocksdb");
                Await.until(
                        "the move has ended",
                        Duration.ofSeconds(30),
                        () -> server.info("storage", "storage_move_in_progress").equals("0"));
                assertThat(server.info("storage", "storage_move_last_error")).contains("native library does not load");
            }
            assertThat(client.require("GET", "key").text()).isEqualTo("value");
        }
    }

    private static String logClassesTo(Path file) {
        return "-Xlog:class+load:file=" + file;
    }
}
