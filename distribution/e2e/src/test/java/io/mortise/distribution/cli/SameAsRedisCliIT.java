package io.mortise.distribution.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Both programs get the same arguments and input and the same Redis, and must print the same bytes and end alike. */
@WithServers
@NeedsPeer
final class SameAsRedisCliIT {
    private static final String COMMANDS = """
            set text "a \\"b\\"\\a\\b\\t\\r\\n\\x00\\xff,\\\\"
            get text
            get nothing

            rpush list 1 2 3 4 5 6 7 8 9 10 11
            lrange list 0 -1
            lrange nothing 0 -1
            blpop nothing 0.001
            hset hash a 1 b 2
            hgetall hash
            hgetall nothing
            sadd set 1 2
            smembers set
            smembers nothing
            zadd ranks 1.5 a 1e30 b
            zrange ranks 0 -1 withscores
            xadd stream 1-1 a b
            xread streams stream 0
            xinfo groups stream
            eval "redis.setresp(3); return {{map={a={1,{2,3}}}},{map={b={1}}},{map={c={map={d=1}}}},{map={e={}}},{map={f={{1,2}}}},{err='ERR x'},{ok='y'},true,false}" 0
            no such command
            get "open
            3 incr counter
            select 3
            multi
            dbsize
            incr text text
            exec
            multi
            incr counter
            lpop counter
            exec
            info cluster
            latency doctor
            get counter
            quit
            ping
            """;

    private final ServerProcess redis;

    SameAsRedisCliIT(Servers servers) {
        redis = servers.peer(Peer.REDIS_7_4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-2",
                "--raw",
                "--no-raw",
                "--csv",
                "-3",
                "-3 --no-raw",
                "-3 --csv",
                "-d , -D ;",
                "--json",
                "-2 --json"
            })
    void everyKindOfReply(String options) {
        assertSame(COMMANDS, List.of(options.split(" ")));
    }

    @Test
    void randomLinesAreSplitAlike() {
        Random random = new Random(1);
        List<String> pieces = List.of("\"", "\"", "'", "\\", "\\x", "4", "f", "n", "a", " ", " ", "\t", "\u00e9");
        String lines = Stream.generate(() -> random.ints(random.nextInt(9), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining("", "eval 'return ARGV' 0 ", "\n")))
                .limit(1000)
                .collect(Collectors.joining());

        assertSame(lines, "--csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-r 3 -i 0.001 incr counter",
                "-r 0 ping",
                "-n 2 dbsize",
                "-e nonsense",
                "-e --no-raw ping",
                "--no-raw rpush list -1 -- -x --help @file --raw",
                "-x echo",
                "-X tag eval return(ARGV) 0 a tag b",
                "--quoted-input --no-raw echo \"a\\x00\"",
                "-a secret ping",
                "--no-auth-warning --user someone --pass -x ping",
                "--eval /no/such/file",
                "-3 --no-raw config get maxmemory",
                "unsubscribe"
            })
    void commandsFromArguments(String arguments) {
        assertSame("in\0put\n", List.of(arguments.split(" ")));
    }

    @Test
    void aScriptFromAFile(@TempDir Path folder) throws IOException {
        Path script = Files.writeString(folder.resolve("script.lua"), "return {KEYS, ARGV}");

        assertSame("", "--no-raw", "--eval", script.toString(), "a", "b", ",", "c", ",");
        assertSame("", "--no-raw", "--eval", script.toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "set a 1\r\n*2\r\n$3\r\nget\r\n$1\r\na\r\n", "set a 1\nnonsense\nincr a"})
    void bulkLoad(String input) {
        assertSame(input, "--pipe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--raw", "--no-raw", "--csv"})
    void keyListing(String format) {
        try (RespClient client = redis.connect()) {
            client.pipeline(Stream.iterate(0, key -> key + 1)
                    .limit(3000)
                    .map(key -> Request.of("SET", "a \u00e9" + key, 1))
                    .toList());
        }
        List<Object> arguments = List.of("-p", redis.port(), format, "--scan", "--pattern", "*1");

        assertThat(ProgramResult.ofMortiseCli("", arguments).success().lines().sorted())
                .hasSize(300)
                .isEqualTo(ProgramResult.ofProgram("", "redis-cli", arguments)
                        .success()
                        .lines()
                        .sorted()
                        .toList());
    }

    /** The types come in no fixed order, and the lines before the summary depend on the size of a page. */
    @Test
    void biggestKeys() {
        String data = """
                set "a \\xff" hello
                set short x
                rpush list 1 2 3
                hset hash a 1
                sadd set 1 2
                zadd ranks 1 a
                xadd stream 1-1 a b
                """;
        ProgramResult.ofMortiseCli(data, "-p", redis.port()).success();
        List<Object> arguments = List.of("-p", redis.port(), "--bigkeys");
        assertThat(summary(ProgramResult.ofMortiseCli("", arguments)))
                .contains("Biggest string found \"a \\xff\" has 5 bytes")
                .isEqualTo(summary(ProgramResult.ofProgram("", "redis-cli", arguments)));
    }

    private static List<String> summary(ProgramResult result) {
        return result.success()
                .lines()
                .dropWhile(line -> !line.contains("summary"))
                .sorted()
                .toList();
    }

    private void assertSame(String input, Object... arguments) {
        List<Object> all = List.of("-p", redis.port(), List.of(arguments));
        flush();
        ProgramResult expected = ProgramResult.ofProgram(input, "redis-cli", all);
        flush();
        assertThat(ProgramResult.ofMortiseCli(input, all)).isEqualTo(expected);
    }

    private void flush() {
        try (RespClient client = redis.connect()) {
            client.require("FLUSHALL");
        }
    }
}
