package io.mortise.distribution.scripting;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.ServerProcess;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithServers
final class LimitsIT {
    private static final int MEMORY_LIMIT = 4 << 20;

    private final ServerProcess server;
    private final RespClient client;

    LimitsIT(Servers servers) {
        server = servers.mortise();
        client = server.connect();
        client.require("SCRIPT", "FLUSH");
        client.require("CONFIG", "SET", "script-memory-limit", MEMORY_LIMIT);
    }

    @AfterEach
    void theNextScriptRunsAndTheMemoryIsFree() {
        try (client) {
            assertThat(eval("for i = 1, 1e6 do end return redis.call('ping')")).isEqualTo("+PONG");
            assertThat(Long.parseLong(server.info("memory", "used_memory_lua"))).isLessThan(MEMORY_LIMIT);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local s = 'x' while true do s = s .. s end",
                "local t = {} for i = 1, 1e12 do t[i] = i end",
                "local t while true do t = {t} end",
                "return string.rep('x', 2^31 - 1)",
                "return ('x'):rep(1e9)",
                "local t, s = {}, ('x'):rep(1e5) for i = 1, 1e5 do t[i] = s end return table.concat(t)",
                "local s = ('x'):rep(1e5) return s:gsub('.', s)",
                "local t = {} while true do pcall(function() t[#t + 1] = ('x'):rep(1e4) .. #t end) end",
                "local s = 'x' while true do coroutine.resume(coroutine.create(function() s = s .. s end)) end",
                "local s = 'x' xpcall(function() while true do s = s .. s end end, function() while true do end end)",
                "collectgarbage('stop') collectgarbage('setpause', 1e9) local s = 'x' while true do s = s .. s end",
                "local t = {} for i = 1, 1e9 do t[i] = redis.call('echo', ('x'):rep(1e4) .. i) end",
                "return cmsgpack.unpack('\\221\\0\\15\\0\\0' .. ('\\1'):rep(15 * 65536))",
            })
    void runawayAllocationEndsTheScript(String script) {
        assertThat(eval(script)).startsWith("-ERR Lua needs more memory than the script-memory-limit");
    }

    @Test
    void aScriptThatRunsOnAnIoThreadHasTheStackForTheDeepestPattern() {
        String digest = client.require("SCRIPT", "LOAD", "return #ARGV[1]:match(ARGV[2])")
                .text();
        assertThat(client.call("EVALSHA", digest, 0, "a".repeat(10_000), "a?".repeat(10_000)))
                .hasToString(":10000");
    }

    @Test
    void garbageDoesNotCountTowardsTheLimit() {
        assertThat(eval("for i = 1, 500 do local s = ('x'):rep(1e5) .. i end return 1"))
                .isEqualTo(":1");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local t = {('x'):rep(1e4)} for i = 1, 50 do t = {t, t} end return cjson.encode(t)",
                "local t = {('x'):rep(1e4)} for i = 1, 15 do t = {t, t, t} end return cmsgpack.pack(t)"
            })
    void anEncodingOfSharedTablesIsBounded(String script) {
        assertThat(eval(script)).startsWith("-ERR Lua needs more memory than the script-memory-limit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local function f() return 1 + f() end f()",
                "local function f() redis.call('time') return 1 + f() end f()",
                "local function f() return (('x'):gsub('.', f)) end f()",
                "local function f() cjson.decode('[{}]') return (('x'):gsub('.', f)) end f()",
                "local function f() return coroutine.wrap(f)() end f()",
                "return setmetatable({}, {__index = function(t, key) return t[key] .. 'x' end}).x",
                "return assert(loadstring('return ' .. ('('):rep(1e5)))",
                "return ('a'):rep(3e5):find(('a?'):rep(3e5))",
                "cjson.decode_max_depth(1e9) return cjson.decode(('['):rep(1e5))",
                "cjson.encode_max_depth(1e9) local t = {} t[1] = t return cjson.encode(t)",
            })
    void runawayRecursionEndsTheScript(String script) {
        assertThat(eval(script)).matches("-ERR .*(stack overflow|syntax levels|too complex|nest).*");
    }

    @Test
    void aScriptsOptionsAndSeedEndWithIt() {
        String random = eval("math.randomseed(1) return math.random(1e9)");
        eval("cjson.encode_max_depth(1) math.randomseed(1)");
        assertThat(eval("return math.random(1e9)")).isNotEqualTo(random);
        assertThat(eval("return cjson.encode({{1}})")).isEqualTo("\"[[1]]\"");
    }

    @Test
    void coroutinesThatCallCommandsAreFreed() {
        assertThat(eval("for i = 1, 2e4 do coroutine.wrap(function() redis.call('ping') end)() end return 1"))
                .isEqualTo(":1");
    }

    @Test
    void theCacheKeepsLoadedScriptsAndOnlyRecentOthers() {
        String loaded = client.require("SCRIPT", "LOAD", "return 'loaded'").text();
        client.pipeline(IntStream.range(0, 600)
                .mapToObj(number -> Request.of("EVAL", "return " + number, 0))
                .toList());
        assertThat(server.info("memory", "number_of_cached_scripts")).isEqualTo("501");

        for (int number = 0; number < 100; number++) {
            assertThat(eval("return #'" + "x".repeat(100_000 + number) + "'")).isEqualTo(":" + (100_000 + number));
        }
        assertThat(server.info("memory", "number_of_cached_scripts")).isEqualTo("3");
        assertThat(client.require("EVALSHA", loaded, 0).text()).isEqualTo("loaded");
    }

    @Test
    void aLibraryThatNeverFinishesLoadingIsRefused() {
        assertThat(client.call("FUNCTION", "LOAD", "#!lua name=endless\nwhile true do end"))
                .hasToString("-ERR Error registering functions: ERR FUNCTION LOAD timeout");
    }

    private String eval(String script) {
        return client.call("EVAL", script, 0).toString();
    }
}
