package io.mortise.distribution.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.cli.ProgramResult;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Pastes the manual's examples into a shell: the first of cluster.md, and the replacement of a node from rollouts.md. */
@Tag("slow")
class ClusterDocsIT {

    private static final int NODES = 7;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    /** Stands for the 700 with which the examples' ports begin. */
    private final int prefix = freePrefix();

    private Process shell;

    @AfterEach
    void stopTheShellAndItsServers() {
        if (shell != null) {
            List<ProcessHandle> started = Stream.concat(shell.descendants(), Stream.of(shell.toHandle()))
                    .toList();
            started.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Test
    void aClusterStartsAndAPrimaryIsReplacedWithAHandover() throws IOException {
        assumeTrue(
                Files.isExecutable(Path.of("/bin/bash")) && Files.isExecutable(Path.of("/usr/bin/curl")),
                "This test needs bash and curl");
        Files.createDirectory(folder.resolve("bin"));
        for (String program : List.of("mortise-server", "mortise-cli")) {
            Path script = Files.writeString(
                    folder.resolve("bin").resolve(program),
                    "#!/bin/sh\nexec '"
                            + TestOptions.home().toAbsolutePath().resolve("bin").resolve(program) + "' \"$@\"\n");
            Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
        }
        ProcessBuilder builder = new ProcessBuilder("/bin/bash")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("terminal").toFile());
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx256m");
        shell = builder.start();

        assertThat(paste("cluster.md"))
                .contains("[OK] All 16384 slots covered.")
                .endsWith("OK\n");
        Set<String> primaries = IntStream.rangeClosed(1, 3)
                .mapToObj(node -> call(node, "CLUSTER", "MYID").text())
                .collect(Collectors.toSet());
        Await.until(
                "the primaries vote",
                ClusterNodes.PATIENCE,
                () -> Set.of(info(2, "raft_voters").split(",")).equals(primaries));
        assertThat(ProgramResult.ofMortiseCli("", "--cluster", "check", "127.0.0.1:" + port(2))
                        .success())
                .contains("[WARNING] Host 127.0.0.1 has 3 of the 3 voters");
        assertThat(call(1, "SET", "{b}", "kept").text()).isEqualTo("OK");

        assertThat(paste("rollouts.md"))
                .contains("[OK] New node added correctly.")
                .endsWith("ready\n");
        assertThat(info(NODES, "my_in_sync")).isEqualTo("1");
        assertThat(info(NODES, "known_nodes")).isEqualTo("6");
        assertThat(call(4, "GET", "{b}").text()).isEqualTo("kept");
        assertThat(Files.readString(folder.resolve(port(1) + "/log")))
                .containsPattern("Handing over to .*:" + port(4) + ", because this node is stopping")
                .doesNotContain("without a handover");
    }

    /** Runs the page's first shell example, and returns all that the terminal shows by then. */
    private String paste(String page) throws IOException {
        String example = Files.readString(Path.of("../../docs", page))
                .split("```sh\n", 2)[1]
                .split("```", 2)[0];
        String script = example.replace("700", Integer.toString(prefix)) + "touch " + page + ".done\n";
        shell.getOutputStream().write(script.getBytes(UTF_8));
        shell.getOutputStream().flush();
        Await.until(
                page + " has run; see " + folder,
                ClusterNodes.PATIENCE,
                () -> Files.exists(folder.resolve(page + ".done")));
        return Files.readString(folder.resolve("terminal"));
    }

    private String info(int node, String field) {
        return ClusterNodes.field(call(node, "CLUSTER", "INFO"), "cluster_" + field);
    }

    private Reply call(int node, Object... words) {
        try (RespClient client = RespClient.connect(port(node))) {
            return client.call(words);
        }
    }

    private int port(int node) {
        return prefix * 10 + node;
    }

    /** With their bus ports, these lie below the ranges that the system and the other tests draw from. */
    private static int freePrefix() {
        return ThreadLocalRandom.current()
                .ints(190, 200)
                .limit(100)
                .filter(start -> IntStream.range(start * 10, start * 10 + 10)
                        .allMatch(port -> Testbed.isFree(port) && Testbed.isFree(port + ProxiedNode.BUS_OFFSET)))
                .findFirst()
                .orElseThrow();
    }
}
