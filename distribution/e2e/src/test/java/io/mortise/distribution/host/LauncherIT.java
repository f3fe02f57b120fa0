package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the launch script hands to Java. A copy of it runs on a made-up machine, whose Java only prints that. */
class LauncherIT {

    private static final long MEGABYTE = 1 << 20;

    @TempDir
    Path root;

    @BeforeEach
    void install() throws IOException {
        for (String name :
                List.of("bin/mortise-server", "lib/find-java.sh", "lib/find-memory.sh", "lib/jvm/sizes.txt")) {
            write(name, Files.readString(TestOptions.home().resolve(name)).replaceAll("/(proc|sys)/", root + "$0"));
        }
        write("jdk/release", "JAVA_VERSION=\"17\"");
        write("jdk/bin/java", "#!/bin/sh\nprintf '%s\\n' \"$@\" \"$(locale charmap)\"");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2,  24000, 0::/,                , , '',             -Xmn64m -Xms112m
            16, 24000, 0::/,                memory.max, , '',   -Xmn256m -Xms304m
            16, 1024,  0::/,                , , '',             -Xmn128m -Xms176m
            16, 24000, 0::/,                memory.max, 256, '', -Xmn32m -Xms80m
            16, 24000, 0::/a.slice/b,       a.slice/memory.max, 512, '', -Xmn64m -Xms112m
            16, 24000, 4:memory:/docker/id, memory/memory.limit_in_bytes, 256, '', -Xmn32m -Xms80m
            16, 24000, 0::/,                memory.max, 96, '', ''
            16, 24000, 0::/,                , , -Xmx1g,         -Xmn128m -Xms176m
            16, 24000, 0::/,                , , -Xmx128m,       ''
            16, 24000, 0::/,                , , -XX:MaxRAM=256m, ''
            """)
    void theFirstHeapFitsTheMemory(
            int cores, long machine, String group, String limitFile, Long limit, String options, String sizes)
            throws Exception {
        write("bin/nproc", "#!/bin/sh\necho " + cores);
        write("proc/meminfo", "MemTotal:  " + machine * 1024 + " kB");
        write("proc/self/cgroup", group);
        if (limitFile != null) {
            write("sys/fs/cgroup/" + limitFile, limit == null ? "max" : Long.toString(limit * MEGABYTE));
        }
        List<String> flags = launch("JAVA_OPTS", options);
        assertThat(String.join(
                        " ",
                        flags.stream().filter(flag -> flag.matches("-Xm[ns].*")).toList()))
                .isEqualTo(sizes);
    }

    @ParameterizedTest
    @CsvSource({"C", "xx_YY.UTF-8", "C.UTF-8"})
    void javaGetsAUtf8Locale(String locale) throws Exception {
        assertThat(launch("LC_ALL", locale)).endsWith("UTF-8");
    }

    private List<String> launch(String variable, String value) throws Exception {
        Map<String, String> environment = Map.of(
                "JAVA_HOME",
                root.resolve("jdk").toString(),
                "PATH",
                root.resolve("bin") + ":" + System.getenv("PATH"),
                variable,
                value);
        try (ScriptRun launch = ScriptRun.of(root.resolve("bin/mortise-server"), root, environment)) {
            launch.assertExit(0);
            return launch.output();
        }
    }

    private void write(String name, String content) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        assertThat(Files.writeString(file, content + "\n").toFile().setExecutable(true))
                .isTrue();
    }
}
