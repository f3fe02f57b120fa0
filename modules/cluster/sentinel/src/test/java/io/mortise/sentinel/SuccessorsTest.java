package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.Address;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The set has the primary p-1 on port 1, and the replicas q-1 and r-1 on the ports 2 and 3. */
class SuccessorsTest {

    private final InSyncSet set =
            InSyncSet.NONE.withPrimary("p-1", at(1)).withReplicas(Map.of("q-1", at(2), "r-1", at(3)));

    /** Each case lists who answers on the ports from 1 on, with a hyphen for nobody. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            members that run                               | -   q-1 r-1     | 2 3
            not one that has restarted                     | p-2 q-2 r-1     | 3
            nor one that never joined                      | -   -   -   s-1 | ''
            a silent member may still have everything      | p-2 q-2 -       | ''
            when all have restarted, the primary           | p-2 q-2 r-2     | 1
            also at another address                        | -   q-2 r-2 p-2 | 4
            a replica if the primary has lost its folder   | x-1 q-2 y-1     | 2
            and the primary's address if all have lost it  | x-1 y-1 z-1     | 1
            """)
    void successorsAre(String name, String identities, String ports) {
        assertThat(Successors.of(set, statuses(identities, set.revision())).stream()
                        .map(address -> "" + address.port())
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .as(name)
                .isEqualTo(ports);
    }

    @Test
    void answersFromBeforeTheSetProveNoRestart() {
        assertThat(Successors.of(set, statuses("p-0 q-0 r-0", set.revision() - 1)))
                .isEmpty();
    }

    private static Map<Address, InSyncStatus> statuses(String identities, long askedUnder) {
        List<String> answers = List.of(identities.split(" +"));
        return IntStream.range(0, answers.size())
                .filter(index -> !answers.get(index).equals("-"))
                .boxed()
                .collect(Collectors.toMap(
                        index -> at(index + 1),
                        index -> InSyncStatus.parse(askedUnder, "identity:" + answers.get(index))));
    }

    private static Address at(int port) {
        return new Address("host", port);
    }
}
