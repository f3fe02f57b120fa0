package io.mortise.distribution.scripting;

import static org.assertj.core.api.Assertions.assertThat;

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
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Has Mortise and Redis run the same generated Lua programs. It takes {@code -Dseed} and {@code -Dlength}. */
@WithServers
@NeedsPeer
final class RandomProgramsIT {
    private static final int BATCH = 50;
    private static final int MOST_REPORTED = 8;

    @Test
    void everyProgramGivesTheSameReplyAsInRedis(Servers servers) {
        ProgramGenerator generator = new ProgramGenerator(TestOptions.seed());
        List<String> differences = new ArrayList<>();
        try (RespClient redis = servers.peer(Peer.REDIS_7_4).connect();
                RespClient mortise = servers.mortise().connect()) {
            for (int done = 0; done < TestOptions.length() && differences.size() < MOST_REPORTED; done += BATCH) {
                List<String> programs =
                        Stream.generate(generator::next).limit(BATCH).toList();
                List<Request> requests = programs.stream()
                        .map(program -> Request.of("EVAL", program, 0))
                        .toList();
                List<Reply> expected = redis.pipeline(requests);
                List<Reply> actual = mortise.pipeline(requests);
                for (int index = 0; index < BATCH; index++) {
                    if (!actual.get(index).equals(expected.get(index))) {
                        differences.add("%n%s%nRedis:   %s%nMortise: %s%n"
                                .formatted(programs.get(index), expected.get(index), actual.get(index)));
                    }
                }
            }
        }
        assertThat(String.join("", differences))
                .as("the differences with seed %d", TestOptions.seed())
                .isEmpty();
    }
}
