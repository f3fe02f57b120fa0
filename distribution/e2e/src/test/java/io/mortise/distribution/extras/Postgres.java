package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL server of the test's own, on a free loopback port. It trusts every user. */
final class Postgres implements AutoCloseable {

    static final String USER = "tester";

    private final Path programs;
    private final Path data;
    private final int port = ServerProcess.freePort();

    /** Skips the test if PostgreSQL is not under {@code MORTISE_PEERS}, or fails it where peers are required. */
    Postgres(Path folder) throws IOException {
        programs = Path.of(System.getenv().getOrDefault("MORTISE_PEERS", "absent"), "postgresql", "bin");
        data = folder;
        assumeTrue(Files.isDirectory(programs) || Boolean.parseBoolean(System.getenv("MORTISE_REQUIRE_PEERS")));
        run("initdb", "--no-sync", "--auth=trust", "--username=" + USER, "--encoding=UTF8");
        start();
    }

    String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), USER, "");
    }

    void start() throws IOException {
        String options = "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "start", "--wait", "--log", data.resolve("log").toString(), "--options", options);
    }

    @Override
    public void close() throws IOException {
        run("pg_ctl", "stop", "--wait", "--mode=fast");
    }

    /** PostgreSQL refuses to run as root, so root runs it in a user namespace, where it is another user. */
    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (System.getProperty("user.name").equals("root")) {
            command.addAll(List.of("unshare", "--user"));
        }
        command.addAll(List.of(programs.resolve(program).toString(), "--pgdata", data.toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }
}
