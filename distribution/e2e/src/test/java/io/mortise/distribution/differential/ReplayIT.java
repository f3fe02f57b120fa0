package io.mortise.distribution.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends Mortise random commands of each family, and has Redis and another Mortise load its append-only file. */
@NeedsPeer
final class ReplayIT {
    private static final String MANIFEST = "appendonlydir/appendonly.aof.manifest";

    /** Streams with counts at their limit, and with pending ids that are gone: above the last id, and between entries. */
    private static final List<String> ODD_STREAMS = List.of(
            "XADD counts 1 a 1",
            "XSETID counts 1 ENTRIESADDED " + Long.MAX_VALUE,
            "XADD counts 2 a 2",
            "XADD counts 3 a 3",
            "XGROUP CREATE counts g 1 ENTRIESREAD " + Long.MAX_VALUE,
            "XREADGROUP GROUP g ann STREAMS counts >",
            "XCLAIM counts g ann 0 2 3 RETRYCOUNT " + Long.MAX_VALUE,
            "XCLAIM counts g bob 0 2",
            "XREADGROUP GROUP g ann STREAMS counts 0",
            "XADD rewound 2 a 1",
            "XADD rewound 5 a 1",
            "XGROUP CREATE rewound g 0",
            "XGROUP CREATE rewound h 0",
            "XREADGROUP GROUP g ann STREAMS rewound >",
            "XREADGROUP GROUP h bob STREAMS rewound >",
            "XTRIM rewound MAXLEN 0",
            "XSETID rewound 0-1",
            "XADD rewound 1 a 1",
            "XADD rewound 3 a 1",
            "XCLAIM rewound h bob 0 3 FORCE");

    /** Ranges of names where the scores differ, which each way of storing a set reads in its own way. */
    private static final List<String> ODD_RANGES = List.of(
            "ZADD mixed 1 z 2 a 3 y 4 b 5 x 6 c 7 w",
            "ZRANGESTORE up mixed [b [x BYLEX",
            "ZRANGESTORE down mixed + [c BYLEX REV LIMIT 1 2",
            "SET none 1",
            "ZRANGESTORE none mixed + - BYLEX",
            "ZREMRANGEBYLEX mixed - [c");

    private final SeededRandom dice = new SeededRandom(TestOptions.seed());

    @TempDir
    Path root;

    @Test
    void theAppendOnlyFileBringsBackTheData() throws IOException {
        Path folder = Files.createDirectory(root.resolve("original"));
        Path copy = Files.createDirectory(root.resolve("copy"));
        try (ServerProcess original = Servers.startMortise(Engine.HEAP, Map.of(), flags(folder, "yes"));
                ServerProcess mortise = Servers.startMortise(Engine.HEAP, Map.of(), flags(copy, "no"));
                ServerProcess redis = Peer.REDIS_7_4.start(flags(copy, "no"));
                ServerProcess redis8 = Peer.REDIS_8_8.start(flags(copy, "no"))) {
            for (FamilySelection mix : FamilySelection.all().stream()
                    .filter(each -> TestOptions.selects(each.name()))
                    .toList()) {
                require(original, "FLUSHALL");
                for (String rdbBase : List.of("yes", "no")) {
                    require(original, "CONFIG", "SET", "aof-use-rdb-preamble", rdbBase);
                    require(original, "BGREWRITEAOF");
                    play(original, mix);
                    wakeAndExpire(original);
                    awaitRewrite(original);
                    copyAof(folder, copy);
                    verify(original, mix.suitsRedis7() ? redis : redis8, mix.name() + " in Redis");
                    verify(original, mortise, mix.name() + " in Mortise");
                }
            }
            for (String rdbBase : List.of("yes", "no")) {
                require(original, "FLUSHALL");
                require(original, "CONFIG", "SET", "aof-use-rdb-preamble", rdbBase);
                require(original, "CONFIG", "SET", "zset-max-listpack-entries", 0);
                send(original, ODD_STREAMS);
                require(original, "BGREWRITEAOF");
                send(original, ODD_RANGES);
                awaitRewrite(original);
                copyAof(folder, copy);
                verify(original, redis, "odd values in Redis");
                verify(original, mortise, "odd values in Mortise");
            }
            verifyOldRedisFile(mortise, copy);
        }
    }

    /** Redis 4 journals a script itself, whatever it has replied. */
    private static void verifyOldRedisFile(ServerProcess mortise, Path folder) throws IOException {
        Files.writeString(folder.resolve(MANIFEST), "file old.aof seq 1 type b\n");
        try (OutputStream file = Files.newOutputStream(folder.resolve(MANIFEST).resolveSibling("old.aof"))) {
            for (String ending : List.of("return redis.error_reply('late')", "redis.call('lpush', 'n', 1)", "")) {
                file.write(Request.of("EVAL", "redis.call('incr', 'n') " + ending, 0)
                        .encode());
            }
        }
        try (RespClient client = mortise.connect()) {
            client.require("CONFIG", "SET", "maxmemory", 1);
            client.require("DEBUG", "LOADAOF");
            assertThat(client.require("GET", "n").text()).isEqualTo("3");
        }
    }

    private static void awaitRewrite(ServerProcess server) {
        Await.until(
                "the rewrite ends",
                Duration.ofSeconds(30),
                () -> server.info("persistence", "aof_rewrite_in_progress").equals("0"));
    }

    private static void send(ServerProcess server, List<String> requests) {
        try (RespClient client = server.connect()) {
            requests.forEach(request -> client.require((Object[]) request.split(" ")));
        }
    }

    private void play(ServerProcess server, FamilySelection mix) {
        List<CommandTemplate> commands = mix.commands();
        List<String> keyFamilies =
                mix.families().stream().map(CommandFamily::name).toList();
        try (RespClient client = server.connect()) {
            for (int sent = 0; sent < TestOptions.length() / 2; sent++) {
                dice.pick(commands)
                        .generate(new RequestBuilder(dice, keyFamilies))
                        .ifPresent(client::call);
            }
        }
    }

    /** What random commands on one connection never do: serve a blocked client, and outlive a time to live. */
    private static void wakeAndExpire(ServerProcess server) {
        try (RespClient client = server.connect();
                RespClient waiter = server.connect()) {
            client.require("DEL", "queue", "ranking", "events", "rescued", "renewed", "fields");
            client.require("XGROUP", "CREATE", "events", "group", "$", "MKSTREAM");
            Map.of(
                            "BLMOVE queue done LEFT RIGHT 0", "RPUSH queue a b",
                            "BZPOPMIN ranking 0", "ZADD ranking 1 a 2 b",
                            "XREADGROUP GROUP group reader BLOCK 0 STREAMS events >", "XADD events * field value")
                    .forEach((blocking, waking) -> {
                        waiter.send(Request.of((Object[]) blocking.split(" ")));
                        Await.until(
                                "it blocks",
                                Duration.ofSeconds(30),
                                () -> server.info("clients", "blocked_clients").equals("1"));
                        client.require((Object[]) waking.split(" "));
                        waiter.read();
                    });
            Stream.of(
                            "MULTI",
                            "SET rescued 1 PX 5",
                            "PERSIST rescued",
                            "SET renewed 1 PX 5",
                            "HSET fields rescued 1 renewed 1 extended 1",
                            "HPEXPIRE fields 5 FIELDS 3 rescued renewed extended",
                            "HEXPIRE fields 1000 FIELDS 1 extended",
                            "HPERSIST fields FIELDS 1 rescued",
                            "EXEC")
                    .forEach(request -> client.require((Object[]) request.split(" ")));
            Await.elapsed(Duration.ofMillis(10));
            client.require("INCR", "renewed");
            client.require("HINCRBY", "fields", "renewed", 1);
        }
    }

    private static void verify(ServerProcess original, ServerProcess loader, String what) {
        require(loader, "DEBUG", "LOADAOF");
        try (ServerPair pair = new ServerPair(original, loader)) {
            new StateComparison(pair).verify();
        } catch (ReplyMismatch difference) {
            throw new AssertionError("Replaying " + what + ": " + difference.getMessage(), difference);
        }
    }

    private static void copyAof(Path from, Path to) throws IOException {
        Files.createDirectories(to.resolve(MANIFEST).getParent());
        try (Stream<Path> files = Files.list(from.resolve(MANIFEST).getParent())) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private static String[] flags(Path folder, String appendOnly) {
        return new String[] {"--dir", folder.toString(), "--appendonly", appendOnly, "--enable-debug-command", "local"};
    }

    private static void require(ServerProcess server, Object... words) {
        try (RespClient client = server.connect()) {
            client.require(words);
        }
    }
}
