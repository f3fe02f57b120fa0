package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.await;

import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.differential.RandomCommands;
import io.mortise.testkit.Await;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded random commands of every family, mixed with those whose effect rests on chance or on the clock. */
final class RandomWrites {

    private static final int DATABASES = 16;
    private static final int BRIEF_KEYS = 4;
    private static final int BRIEF_MILLIS = 20;

    /**
     * Redis does not tell its replicas of a consumer that gets nothing, of an entry that is delivered again, or of a
     * string that a failed {@code BITFIELD} has lengthened.
     */
    private static final String LOST_BY_REDIS = "^(XREADGROUP|XCLAIM|XAUTOCLAIM) |^BITFIELD .* FAIL ";

    /** Redis 6.2 takes the shortest timeouts for none, and accepts huge numbers that later versions refuse. */
    private static final String TOO_LAX = "^B[LRZ]| BLOCK |\\d{16}";

    /** Redis 8.8 caps a group's entries read at the entries ever added, as a primary and as a replica. Mortise does not. */
    private static final Pattern CAPPED = Pattern.compile(" ENTRIES(READ|ADDED) ", Pattern.CASE_INSENSITIVE);

    private static final List<String> BY_CHANCE_OR_CLOCK = List.of(
            "SADD bag a b c d e f g h",
            "SPOP bag 2",
            "INCRBYFLOAT float 0.1",
            "HINCRBYFLOAT floats field 1e-3",
            "XGROUP CREATE log readers 0 MKSTREAM; XADD log MAXLEN 50 * field value",
            "XGROUP CREATECONSUMER log readers reader; XREADGROUP GROUP readers reader COUNT 2 STREAMS log >",
            "XGROUP CREATECONSUMER log readers other; XAUTOCLAIM log readers other 0 0 COUNT 1",
            "EVAL \"redis.call('rpush', 'times', redis.call('time')[2], redis.call('spop', 'bag') or '')\" 0",
            "SET brief:# 1 PX %",
            "INCR brief:#",
            "PEXPIRE brief:# %",
            "PERSIST brief:#",
            "HINCRBY brief field:# 1",
            "HPEXPIRE brief % FIELDS 1 field:#",
            "SELECT #");

    private final Random random;
    private final RandomCommands traffic;
    private boolean avoidsCapped;

    /** With the commands that those servers add to Redis 7.4's. */
    RandomWrites(long seed, Peer... newer) {
        this(seed, new RandomCommands(seed, newer));
        avoidsCapped = List.of(newer).contains(Peer.REDIS_8_8);
    }

    RandomWrites(long seed, RandomCommands traffic) {
        this.random = new Random(seed);
        this.traffic = traffic;
    }

    void send(ServerProcess primary, int count) {
        try (RespClient client = primary.connect()) {
            Pattern unfit = unsupportedBy(client.require("INFO", "server").text());
            for (int sent = 0; sent < count; sent++) {
                Request request = traffic.next();
                String text = request.toString();
                if (!unfit.matcher(text).find()
                        && !(avoidsCapped && CAPPED.matcher(text).find())) {
                    client.call(request);
                }
                if (sent % 4 == 0) {
                    Stream.of(byChanceOrClock().split("; "))
                            .map(RequestSyntax::parse)
                            .forEach(client::call);
                }
            }
        }
    }

    /** Has the primary delete what was to live only briefly, so that its data stands still. */
    static void settle(ServerProcess primary) {
        Await.elapsed(Duration.ofMillis(BRIEF_MILLIS + 2));
        try (RespClient client = primary.connect()) {
            for (int database = 0; database < DATABASES; database++) {
                client.require("SELECT", database);
                IntStream.range(0, BRIEF_KEYS).forEach(key -> client.require("EXISTS", "brief:" + key));
                await("the expired fields are gone", () -> isSettled(client));
            }
        }
    }

    private static Pattern unsupportedBy(String server) {
        if (server.contains("mortise_version")) {
            return Pattern.compile("^$");
        }
        String more = server.contains("redis_version:6.") ? "|" + TOO_LAX : "";
        return Pattern.compile(LOST_BY_REDIS + more, Pattern.CASE_INSENSITIVE);
    }

    /** Valkey leaves expired fields to its background sweep. */
    private static boolean isSettled(RespClient client) {
        IntStream.range(0, BRIEF_KEYS).forEach(field -> client.require("HGET", "brief", "field:" + field));
        return client.require("HLEN", "brief").integer()
                == client.require("HKEYS", "brief").elements().size();
    }

    private String byChanceOrClock() {
        return BY_CHANCE_OR_CLOCK
                .get(random.nextInt(BY_CHANCE_OR_CLOCK.size()))
                .replace("#", "" + random.nextInt(BRIEF_KEYS))
                .replace("%", "" + (1 + random.nextInt(BRIEF_MILLIS)));
    }
}
