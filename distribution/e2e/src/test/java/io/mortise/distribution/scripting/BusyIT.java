package io.mortise.distribution.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With one I/O thread, which has to go on serving the others. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
final class BusyIT {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final String ENDLESS = "while true do end";

    private final ServerProcess server = start();
    private final RespClient runner = server.connect();
    private final RespClient other = server.connect();

    @AfterAll
    void stop() {
        runner.close();
        other.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ENDLESS,
                "while true do pcall(function() while true do redis.pcall('ping') end end) end",
                "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
                "coroutine.wrap(function() while true do pcall(coroutine.wrap(function() while true do end end)) end end)()",
                "xpcall(function() while true do end end, function() while true do end end)",
                "table.sort({1, 2}, function() while true do end end)",
                "repeat until false",
                "return ('a'):rep(99):find(('a*'):rep(99) .. 'b')",
                "local function again() return again() end return again()",
                "return _G['lo' .. 'adstring']('whi' .. 'le true do end')()",
            })
    void aScriptThatHasOnlyReadIsKilled(String script) {
        runner.send(
                Request.of("EVALSHA", runner.require("SCRIPT", "LOAD", script).text(), 0));
        awaitBusy(other);
        assertThat(other.call("FUNCTION", "KILL").toString()).startsWith("-BUSY");
        other.require("SCRIPT", "KILL");
        assertThat(runner.read().toString()).startsWith("-ERR Script killed by user");
        assertThat(other.call("EVAL", "return 1", 0).integer()).isEqualTo(1);
    }

    @Test
    void aFunctionIsShownAndKilled() {
        runner.require(
                "FUNCTION", "LOAD", "#!lua name=a\nredis.register_function('f', function() " + ENDLESS + " end)");
        runner.send(Request.of("FCALL", "f", 0, "word"));
        awaitBusy(other);
        assertThat(other.require("FUNCTION", "STATS").toString()).contains("[\"FCALL\", \"f\", \"0\", \"word\"]");
        other.require("FUNCTION", "KILL");
        assertThat(runner.read().toString()).startsWith("-ERR Script killed by user");
    }

    @Test
    void aScriptInsideATransactionIsKilledAndOtherTransactionsAbort() {
        runner.pipeline(List.of(Request.of("MULTI"), Request.of("EVAL", ENDLESS, 0), Request.of("INCR", "after")));
        runner.send(Request.of("EXEC"));
        awaitBusy(other);
        other.require("WATCH", "key");
        other.require("MULTI");
        assertThat(other.call("EXEC").toString()).startsWith("-EXECABORT Transaction discarded because of: BUSY");
        other.require("MULTI");
        assertThat(other.call("INCR", "key").toString()).startsWith("-BUSY");
        try (RespClient killer = server.connect()) {
            killer.require("SCRIPT", "KILL");
        }
        assertThat(runner.read().toString()).matches("\\[-ERR Script killed by user.*, :1]");
        assertThat(other.call("EXEC")).hasToString("-EXECABORT Transaction discarded because of previous errors.");
    }

    @Test
    void onlyShutdownNosaveEndsAScriptThatHasWrittenAndNobodySeesItsWrite() {
        try (ServerProcess doomed = start();
                RespClient writer = doomed.connect();
                RespClient waiter = doomed.connect();
                RespClient operator = doomed.connect()) {
            waiter.send(Request.of("BLPOP", "jobs", 0));
            Await.until(
                    "it blocks",
                    PATIENCE,
                    () -> doomed.info("clients", "blocked_clients").equals("1"));
            writer.send(Request.of("EVAL", "redis.call('rpush', 'jobs', 'half') " + ENDLESS, 0));
            awaitBusy(operator);
            assertThat(operator.call("SCRIPT", "KILL").toString()).startsWith("-UNKILLABLE");
            assertThat(operator.call("SHUTDOWN").toString()).startsWith("-BUSY");

            operator.send(Request.of("SHUTDOWN", "NOSAVE"));
            assertThat(List.of(operator, writer, waiter)).allMatch(RespClient::awaitClose);
            Await.until(
                    "the server ends",
                    PATIENCE,
                    () -> ProcessHandle.of(doomed.pid()).isEmpty());
        }
    }

    private static ServerProcess start() {
        return Servers.startMortise(Engine.HEAP, Map.of(), "--io-threads", "1", "--busy-reply-threshold", "20");
    }

    private static void awaitBusy(RespClient client) {
        Await.until(
                "the server is busy",
                PATIENCE,
                () -> client.call("PING").toString().startsWith("-BUSY"));
    }
}
