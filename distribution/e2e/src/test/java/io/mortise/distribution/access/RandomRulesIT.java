package io.mortise.distribution.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.TestOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Gives Mortise and Redis the same rules, and compares how they show them and what they allow. */
@WithServers
@NeedsPeer
class RandomRulesIT {

    private static final List<String> OF_USERS =
            words("on OFF nopass resetpass >a >b <a reset clearselectors skip-sanitize-payload sanitize-payload #1 !"
                    + "ca978112ca1bbdcafac231b39a23dc4da786eff8147c4e72b9807785afee48bb ( (on)");
    private static final List<String> OF_SELECTORS =
            words("allkeys ~* resetkeys resetkeys ~1 ~[12] ~? %R~1 %W~1 %r~2 %W~[23] %WR~3 %R~* ~ %R %~1 %RR~1 %X~1"
                    + " allchannels &* resetchannels resetchannels &1 &[12] &? & allcommands nocommands +@ALL -@all"
                    + " +select|1 +SELECT|2 -select|1 +select -select +get| +get|1|2 +config|get|1 +config|nosuch"
                    + " +config -config +config|get -config|set +@nosuch -nosuch + nosuch");

    /** Requests that digits alone do not make. */
    private static final List<String> WITH_OPTIONS = List.of(
            "SET 1 v GET",
            "BITFIELD 1 GET u4 0",
            "BITFIELD 1 SET u4 0 1",
            "SORT 1 STORE 2",
            "GEORADIUS 1 0 0 1 m STOREDIST 2",
            "GEORADIUSBYMEMBER 1 a 1 m STORE 2",
            "XREAD STREAMS 1 2 0 0",
            "XREADGROUP GROUP g c STREAMS 1 2 0 0",
            "MIGRATE host 1 2 0 5",
            "EVAL script 2 1 2",
            "PSUBSCRIBE ? [12]");

    private final RespClient mortise;
    private final RespClient redis;
    private final long seed = TestOptions.seed();
    private final Random random = new Random(seed);
    private final List<String> categories;

    /** Redis takes DEBUG for one command, and so words its refusals differently. */
    private final List<String> commands;

    RandomRulesIT(Servers servers) {
        redis = servers.peer(Peer.REDIS_7_4).connect();
        mortise = servers.mortise().connect();
        categories = texts(redis.require("ACL", "CAT"));
        commands = texts(mortise.require("COMMAND", "LIST")).stream()
                .filter(texts(redis.require("COMMAND", "LIST"))::contains)
                .filter(name -> !name.equals("debug"))
                .sorted()
                .toList();
    }

    @AfterEach
    void disconnect() {
        mortise.close();
        redis.close();
    }

    @Test
    void randomRulesAreShownAndAppliedAsInRedis() {
        for (int round = 0; round < TestOptions.length() / 5; round++) {
            List<Request> requests = new ArrayList<>();
            if (random.nextInt(20) == 0) {
                requests.add(Request.of(
                        "CONFIG", "SET", "acl-pubsub-default", pick(List.of("allchannels", "resetchannels"))));
                requests.add(Request.of("ACL", "DELUSER", "u"));
            }
            requests.add(Request.of("ACL", "SETUSER", "u", rules()));
            requests.add(Request.of("ACL", "GETUSER", "u"));
            requests.add(Request.of("ACL", "LIST"));
            for (int trial = 0; trial < 10; trial++) {
                requests.add(dryRun(
                        trial == 0
                                ? pick(WITH_OPTIONS)
                                : withDigits(trial == 1 ? "select" : pick(commands), random.nextInt(5))));
            }
            compare(requests);
        }
    }

    @Test
    void everyCommandNeedsTheRightsToItsKeysThatItNeedsInRedis() {
        List<Request> requests = new ArrayList<>();
        for (String keys : List.of("%R~?", "%W~?", "~1", "~2 %R~1", "~1 %W~[2-9]", "~1 %R~[2-9]")) {
            requests.add(Request.of("ACL", "SETUSER", "u", "reset", "+@all", "&1", words(keys)));
            WITH_OPTIONS.forEach(request -> requests.add(dryRun(request)));
            for (String command : commands) {
                IntStream.rangeClosed(1, 7).forEach(count -> requests.add(dryRun(withDigits(command, count))));
            }
            compare(requests);
            requests.clear();
        }
    }

    private void compare(List<Request> requests) {
        List<Reply> expected = redis.pipeline(requests);
        List<Reply> actual = mortise.pipeline(requests);
        assertThat(IntStream.range(0, requests.size())
                        .filter(index -> !actual.get(index).equals(expected.get(index)))
                        .filter(index -> !isOnlyStricter(requests.get(index), actual.get(index)))
                        .mapToObj(index -> "%n%s%n  Redis:   %s%n  Mortise: %s"
                                .formatted(requests.get(index), expected.get(index), actual.get(index))))
                .as(() -> "with -Dseed=" + seed + ", after " + requests.get(0) + " on " + redis.call("ACL", "LIST"))
                .isEmpty();
    }

    /** Redis checks none of a request's keys if it cannot find them all. Mortise checks those that it finds. */
    private boolean isOnlyStricter(Request request, Reply reply) {
        List<ByteString> words = request.arguments();
        return reply.toString().endsWith(" key\"")
                && redis.call("COMMAND", "GETKEYS", words.subList(3, words.size()))
                        .toString()
                        .equals("-ERR Invalid arguments specified for command");
    }

    private List<String> rules() {
        List<String> rules = new ArrayList<>();
        for (int left = random.nextInt(4); left >= 0; left--) {
            switch (random.nextInt(8)) {
                case 0 -> rules.add(pick(OF_USERS));
                case 1 -> {
                    String selector = "(" + selectorRule() + " " + selectorRule() + " " + selectorRule() + ")";
                    rules.addAll(random.nextBoolean() ? List.of(selector) : words(selector));
                }
                default -> rules.add(selectorRule());
            }
        }
        return rules;
    }

    private String selectorRule() {
        String sign = random.nextInt(3) == 0 ? "-" : "+";
        return switch (random.nextInt(5)) {
            case 0 -> sign + "@" + pick(categories);
            case 1 -> sign + pick(commands);
            default -> pick(OF_SELECTORS);
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** The digits serve as keys, as channels and as counts of keys. */
    private static String withDigits(String command, int count) {
        return command.replace('|', ' ') + " 1 2 3 4 5 6 7".substring(0, 2 * count);
    }

    private static Request dryRun(String request) {
        return Request.of("ACL", "DRYRUN", "u", words(request));
    }

    private static List<String> texts(Reply reply) {
        return reply.leaves().stream().map(ByteString::text).toList();
    }

    private static List<String> words(String text) {
        return Stream.of(text.split(" ")).toList();
    }
}
