package io.mortise.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which scripts lock only their keys. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class KeyLockingTest {
    /** Fails unless the script that calls it runs alone, because it asks for what only the gate allows. */
    private static final Command PROBE = Family.STRING
            .command("HASGATE", "key")
            .summary("Tells whether the whole server is locked.")
            .arity(2)
            .flags(Flag.READ_ONLY)
            .keys(KeySpec.at(1, KeyFlag.READ))
            .handler(call -> call.run(List.of(Bytes.of("DBSIZE"))));

    private final InProcessServer server;
    private final RespClient client;

    KeyLockingTest() throws Exception {
        server = InProcessServer.startShippedWith(new Extension() {
            @Override
            public List<Command> commands() {
                return List.of(PROBE);
            }
        });
        client = server.connect();
    }

    @AfterAll
    void stop() {
        client.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis.call('set', KEYS[1], ARGV[1] .. 'x')",
                "local call, keys = redis.call, KEYS call('del', keys[#keys], unpack(KEYS))",
                "for _, key in ipairs(KEYS) do redis.pcall('expire', key, 9) end",
                "local function put(key, ...) return redis.call('hset', key, ...) end local k = KEYS[1] k = KEYS[2] put(k, 1, 2)",
                "redis.call('zunionstore', KEYS[1], 1, KEYS[2]) redis.call('time') redis.call('object', 'encoding', KEYS[1])",
            })
    void aScriptWhoseKeysComeFromKeysLocksOnlyThose(String script) {
        assertThat(hasGate(script)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "redis.call('get', ARGV[1])",
                "redis.call('get', KEYS[1] .. ':more')",
                "redis.call('mset', KEYS[1], 1, unpack({'other', 2}))",
                "redis.call(('get'):lower(), KEYS[1])",
                "KEYS[2] = 'other' redis.call('get', KEYS[2])",
                "table.insert(KEYS, 2, 'other') redis.call('get', KEYS[2])",
                "local key = KEYS[1] local function change() key = 'other' end change() redis.call('get', key)",
                "local function get(key) return redis.call('get', key) end get(KEYS[1]) pcall(get, 'other')",
                "local function get(...) return redis.call('get', ...) end get('other')",
                "for key in pairs(KEYS) do redis.call('get', key) end",
                "pcall(redis.call, 'get', 'other')",
                "local name = 'ca' .. 'll' redis[name]('get', 'other')",
                "_G.redis.call('get', 'other')",
                "loadstring('redis.call(\"get\", \"other\")')()",
                "redis.call('zunionstore', KEYS[1], #ARGV, 'other')",
                "redis.call('publish', 'news', 1)",
                "redis.call('dbsize')",
            })
    void anyOtherScriptLocksTheServer(String script) {
        assertThat(hasGate(script)).isTrue();
    }

    @Test
    void scriptsOnOverlappingKeysStayAtomic() {
        String transfer = "redis.call('decr', KEYS[1]) redis.call('incr', KEYS[2])"
                + " return redis.call('incrby', KEYS[1], 0) + redis.call('incrby', KEYS[2], 0)";
        List<Request> transfers = IntStream.range(0, 2000)
                .mapToObj(round -> Request.of("EVAL", transfer, 2, "account" + round % 2, "account" + (round + 1) % 2))
                .toList();
        assertThat(IntStream.range(0, 4).parallel().boxed().flatMap(unused -> {
                    try (RespClient own = server.connect()) {
                        return own.pipeline(transfers).stream();
                    }
                }))
                .allMatch(sum -> sum.integer() == 0);
    }

    private boolean hasGate(String script) {
        client.require("FLUSHALL");
        String digest = client.require("SCRIPT", "LOAD", script + " return redis.call('hasgate', KEYS[1])")
                .text();
        String reply =
                client.call("EVALSHA", digest, 2, "first", "second", "argument").toString();
        assertThat(reply).matches(":\\d+|-ERR command 'hasgate' called 'dbsize', but its scope is not the server.*");
        return reply.startsWith(":");
    }
}
