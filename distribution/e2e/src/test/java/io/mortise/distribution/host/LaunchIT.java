package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the zip itself, unpacked into a folder with a space in its name. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LaunchIT {

    /** A line of the server's own, as opposed to a warning from it or from the JVM. */
    static final String INFORMATION = "\\d{4}-\\S+Z INFO .*";

    private Path home;
    private Path script;

    @BeforeAll
    void unzip(@TempDir Path folder) throws IOException {
        Path target = Files.createDirectory(folder.resolve("with a space"));
        Path zip = Path.of(System.getProperty("mortise.zip"));
        try (FileSystem content = FileSystems.newFileSystem(zip, Map.of("enablePosixFileAttributes", true))) {
            for (Path entry : filesUnder(content.getPath("/"))) {
                Path copy = Files.copy(entry, target.resolve("." + entry));
                Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(entry));
            }
        }
        home = target.resolve(zip.getFileName().toString().replace(".zip", ""));
        script = home.resolve("bin/mortise-server");
    }

    /** This JDK, and the one in {@code MORTISE_OTHER_JAVA_HOME} or else any of 17 and up under {@code /usr/lib/jvm}. */
    static Set<Path> javaHomes() throws IOException {
        Set<Path> homes =
                new TreeSet<>(Set.of(Path.of(System.getProperty("java.home")).toRealPath()));
        String other = System.getenv("MORTISE_OTHER_JAVA_HOME");
        Path installed = Path.of("/usr/lib/jvm");
        if (other != null) {
            homes.add(Path.of(other).toRealPath());
        } else if (Files.isDirectory(installed)) {
            for (Path candidate : list(installed)) {
                Path release = candidate.resolve("release");
                if (Files.exists(release)
                        && Files.readString(release).matches("(?s).*JAVA_VERSION=\"(1[7-9]|[2-9]\\d).*")) {
                    homes.add(candidate.toRealPath());
                }
            }
        }
        return homes;
    }

    @ParameterizedTest
    @MethodSource("javaHomes")
    void itStartsWithoutWarningsAndExitsWithZeroOnSigterm(Path javaHome, @TempDir Path folder) throws Exception {
        int port = ScriptRun.freePort();
        Map<String, String> environment = Map.of("JAVA_HOME", javaHome.toString());
        try (ScriptRun server =
                ScriptRun.of(script, folder, environment, home.resolve("conf/mortise.conf"), "--port", port)) {
            server.awaitAnswer(port);
            server.process().destroy();
            server.assertExit(0);
            assertThat(server.output()).isNotEmpty().allMatch(line -> line.matches(INFORMATION));
        }
    }

    @Test
    void itStartsThroughLinksWithTheUsersHeapAndCollectorAndExitsWithZeroOnShutdown(@TempDir Path folder)
            throws Exception {
        Files.createSymbolicLink(home.resolveSibling("absolute"), script);
        Path link = Files.createSymbolicLink(
                Files.createDirectory(home.resolveSibling("bin")).resolve("relative"), Path.of("../absolute"));
        int port = ScriptRun.freePort();
        Map<String, String> environment = Map.of("JAVA_OPTS", "-Xmx48m -XX:+UseSerialGC -XX:+PrintCommandLineFlags");
        try (ScriptRun server = ScriptRun.of(link, folder, environment, "--port", port)) {
            server.awaitAnswer(port);
            try (RespClient client = RespClient.connect(port)) {
                client.send(Request.of("SHUTDOWN"));
                assertThat(client.awaitClose()).isTrue();
            }
            server.assertExit(0);
            assertThat(server.output().get(0)).contains("-XX:MaxHeapSize=" + (48 << 20), "-XX:+UseSerialGC");
        }
    }

    @Test
    void serversShareAnInstallationAndLeaveNoFilesEvenIfKilled(@TempDir Path folder, @TempDir Path temporary)
            throws Exception {
        List<Path> installation = filesUnder(home);
        Map<String, String> environment = Map.of("JAVA_OPTS", "-Djava.io.tmpdir=" + temporary);
        int port = ScriptRun.freePort();
        Path survivorsFolder = Files.createDirectory(folder.resolve("survivor"));
        try (ScriptRun survivor = ScriptRun.of(script, survivorsFolder, environment, "--port", port)) {
            survivor.awaitAnswer(port);
            List<Path> survivorsFiles = list(temporary);
            port = ScriptRun.freePort();
            try (ScriptRun killed = ScriptRun.of(script, folder, environment, "--port", port)) {
                killed.awaitAnswer(port);
            }
            assertThat(list(temporary)).hasSize(2);

            try (ScriptRun next = ScriptRun.of(script, folder, environment, "--port", port)) {
                next.awaitAnswer(port);
                next.process().destroy();
                next.assertExit(0);
            }
            assertThat(list(temporary)).isEqualTo(survivorsFiles);
            survivor.process().destroy();
            survivor.assertExit(0);
        }
        assertThat(temporary).isEmptyDirectory();
        assertThat(filesUnder(home)).isEqualTo(installation);
    }

    @Test
    void aBadSettingEndsTheStartWithItsFileAndLine(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(
                folder.resolve("bad.conf"), "# A comment.\nport " + ScriptRun.freePort() + "\ndatabases many\n");
        assertThat(onlyLine(1, folder, file))
                .containsPattern("bad\\.conf\\D+3\\b")
                .contains("databases");
    }

    @Test
    void anUnknownEngineEndsTheStartWithItsName(@TempDir Path folder) throws Exception {
        assertThat(onlyLine(1, folder, "--port", ScriptRun.freePort(), "--storage-engine", "steam"))
                .contains("steam", "heap");
    }

    @Test
    void aPortInUseEndsTheStartWithItsNumber(@TempDir Path folder) throws Exception {
        try (ServerSocket taken = ScriptRun.occupyPort()) {
            String port = Integer.toString(taken.getLocalPort());
            assertThat(onlyLine(1, folder, "--port", port)).contains(port, "in use");
        }
    }

    @Test
    void itPrintsItsVersionAndItsUsage(@TempDir Path folder) throws Exception {
        String version = home.getFileName().toString().replace("mortise-", "");
        assertThat(onlyLine(0, folder, "--version")).isEqualTo("Mortise server v=" + version);
        try (ScriptRun help = ScriptRun.of(script, folder, Map.of(), "-h")) {
            help.assertExit(0);
            assertThat(help.output().get(0)).startsWith("Usage: mortise-server");
        }
    }

    private String onlyLine(int status, Path folder, Object... arguments) throws Exception {
        try (ScriptRun launch = ScriptRun.of(script, folder, Map.of(), arguments)) {
            launch.assertExit(status);
            assertThat(launch.output()).hasSize(1);
            return launch.output().get(0);
        }
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.skip(1).sorted().toList();
        }
    }
}
