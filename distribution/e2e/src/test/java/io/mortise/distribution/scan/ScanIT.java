package io.mortise.distribution.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.RequestSyntax;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@WithServers
final class ScanIT {
    private static final int LASTING = 600;
    private static final int PASSING_PER_STEP = 500;
    private static final int STEPS_PER_PHASE = 12;

    /** A collection, as the requests that walk it, add an element and remove one. */
    private enum Walk {
        KEYS("SCAN %s", "SET %s 1", "DEL %s"),
        HASH("HSCAN c %s", "HSET c %s 1", "HDEL c %s"),
        SET("SSCAN c %s", "SADD c %s", "SREM c %s"),
        SORTED_SET("ZSCAN c %s", "ZADD c 1 %s", "ZREM c %s");

        private final String scan;
        private final String add;
        private final String remove;

        Walk(String scan, String add, String remove) {
            this.scan = scan;
            this.add = add;
            this.remove = remove;
        }
    }

    static Stream<Arguments> walks() {
        return Stream.of(Engine.values())
                .flatMap(engine -> Stream.of(Walk.values()).map(walk -> Arguments.of(engine, walk)));
    }

    @ParameterizedTest
    @MethodSource("walks")
    void aWalkReturnsEveryLastingElementWhileTheCollectionGrowsAndShrinks(Engine engine, Walk walk, Servers servers) {
        try (RespClient client = servers.mortise(engine).connect()) {
            List<String> lasting = names("lasting:", LASTING);
            apply(client, walk.add, lasting);
            Set<String> seen = new HashSet<>();
            String cursor = "0";
            int step = 0;
            do {
                List<Reply> page = client.call(RequestSyntax.parse(walk.scan.formatted(cursor)))
                        .elements();
                cursor = page.get(0).text();
                page.get(1).elements().forEach(element -> seen.add(element.text()));
                int phase = step / STEPS_PER_PHASE;
                if (phase < 4) {
                    List<String> passing = names("passing:" + step % STEPS_PER_PHASE + ":", PASSING_PER_STEP);
                    apply(client, phase % 2 == 0 ? walk.add : walk.remove, passing);
                }
                step++;
            } while (!cursor.equals("0"));

            assertThat(step).as("steps, which must span a growth and a shrink").isGreaterThan(2 * STEPS_PER_PHASE);
            assertThat(lasting).allMatch(seen::contains);
        }
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(index -> prefix + index).toList();
    }

    private static void apply(RespClient client, String request, List<String> names) {
        List<Request> requests = names.stream()
                .map(name -> RequestSyntax.parse(request.formatted(name)))
                .toList();
        assertThat(client.pipeline(requests)).noneMatch(Reply::isError);
    }
}
