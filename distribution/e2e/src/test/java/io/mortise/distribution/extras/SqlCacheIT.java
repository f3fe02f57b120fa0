package io.mortise.distribution.extras;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsPeer
class SqlCacheIT {

    private static final Path JAR = TestOptions.home().resolve("extras/mortise-sql-cache.jar");
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    private Postgres postgres;

    @BeforeEach
    void createTable() throws IOException, SQLException {
        postgres = new Postgres(folder.resolve("postgres"));
        execute("CREATE TABLE cache (id varchar(20) PRIMARY KEY, data bytea NOT NULL)");
        Files.copy(JAR, Files.createDirectory(folder.resolve("plugins")).resolve("sql-cache.jar"));
    }

    @AfterEach
    void stopPostgres() throws IOException {
        if (postgres != null) {
            postgres.close();
        }
    }

    @Test
    void aMissReadsTheTableAndHoldsUpOnlyItsOwnKey() throws SQLException {
        execute("INSERT INTO cache VALUES ('{a}1', 'one'), ('it''s', 'quoted')");
        try (ServerProcess server = start();
                RespClient client = server.connect();
                RespClient reader = server.connect();
                Connection locker = postgres.connect();
                Statement statement = locker.createStatement()) {
            assertThat(client.require("SQL.GET", "it's").text()).isEqualTo("quoted");
            assertThat(client.require("TTL", "it's").integer()).isPositive();
            assertThat(client.require("SQL.GET", "absent")).hasToString("nil");

            locker.setAutoCommit(false);
            statement.execute("LOCK TABLE cache");
            reader.send(Request.of("SQL.GET", "{a}1"));
            Await.until(
                    "the read waits for the table",
                    LIMIT,
                    () -> !query("SELECT pid, mode FROM pg_locks WHERE NOT granted")
                            .isEmpty());
            assertThat(client.require("INCR", "{a}2").integer()).isOne();
            assertThat(client.require("SQL.GET", "it's").text()).isEqualTo("quoted");
            client.require("SWAPDB", 1, 2);
            locker.commit();
            assertThat(reader.read().text()).isEqualTo("one");

            client.require("CONFIG", "SET", "maxmemory-policy", "allkeys-lru");
            assertThat(client.call("SQL.SET", "key", "data").text()).contains("could evict");
        }
    }

    @Test
    void everyAcknowledgedChangeReachesTheTableThroughAnOutageAnUpgradeAndCrashes() throws IOException {
        Map<String, String> expected = new HashMap<>();
        Random random = new Random(TestOptions.seed());
        for (int round = 0; round < 3; round++) {
            try (ServerProcess server = start();
                    RespClient client = server.connect()) {
                if (round == 0) {
                    postgres.close();
                    client.require("SQL.SET", "an id that is too long for the table", "data");
                }
                for (int change = 0; change < 600; change++) {
                    change(
                            client,
                            "row" + random.nextInt(200),
                            random.nextInt(4) == 0 ? null : round + "." + change,
                            expected);
                    if (round == 1 && change == 300) {
                        client.require(
                                "MODULE",
                                "LOAD",
                                folder.resolve("plugins/sql-cache.jar").toString());
                    }
                }
            }
            if (round == 0) {
                postgres.start();
            }
        }

        try (ServerProcess server = start()) {
            Await.until(
                    "the table has every change",
                    LIMIT,
                    () -> expected.equals(query("SELECT id, convert_from(data, 'UTF8') FROM cache")));
            Await.until(
                    "only the refused row is pending",
                    LIMIT,
                    () -> server.info("sql", "sql_pending_rows").equals("1"));
        }
    }

    private static void change(RespClient client, String id, @Nullable String data, Map<String, String> expected) {
        client.require(data == null ? new Object[] {"SQL.DEL", id} : new Object[] {"SQL.SET", id, data});
        expected.compute(id, (same, old) -> data);
    }

    private ServerProcess start() {
        return Servers.startMortise(
                Engine.HEAP,
                Map.of("MORTISE_PLUGINS", folder.resolve("plugins").toString()),
                "--dir",
                folder.toString(),
                "--appendonly",
                "yes",
                "--enable-module-command",
                "local",
                "--sql-url",
                postgres.url(),
                "--sql-user",
                Postgres.USER);
    }

    private void execute(String sql) throws SQLException {
        try (Connection connection = postgres.connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the second column by the first. */
    private Map<String, String> query(String sql) {
        Map<String, String> rows = new HashMap<>();
        try (Connection connection = postgres.connect();
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                rows.put(result.getString(1), result.getString(2));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return rows;
    }
}
