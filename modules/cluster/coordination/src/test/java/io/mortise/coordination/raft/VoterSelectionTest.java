package io.mortise.coordination.raft;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VoterSelectionTest {

    /** A member's letter is its host, and a1 leads. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            two have one voter            | a1 b1                   | a1 b1          | -  | a1
            three all vote                | a1 b1 c1                | a1             | -  | a1 b1 c1
            a silent one is not seated    | a1 b1 c1                | a1             | c1 | a1
            a silent voter gives way      | a1 b1 c1 d1             | a1 b1 c1       | b1 | a1 c1 d1
            but not to nobody             | a1 b1 c1                | a1 b1 c1       | b1 | a1 b1 c1
            voters spread over the hosts  | a1 a2 a3 a4 a5 b1 b2 c1 | a1 a2 a3 a4 a5 | -  | a1 a5 b1 b2 c1
            one that has left is replaced | a1 b1 d1                | a1 b1 c1       | -  | a1 b1 d1
            """)
    void settlesOn(String name, String members, String voters, String silent, String expected) {
        Map<String, String> hosts = Stream.of(members.split(" ")).collect(toMap(id -> id, id -> id.substring(0, 1)));
        Set<String> live = new HashSet<>(hosts.keySet());
        live.remove(silent);
        Set<String> current = Set.of(voters.split(" "));
        for (int step = 0; step < 20; step++) {
            current = new VoterSelection("a1", current, hosts, live).next();
        }
        assertThat(current).as(name).containsExactlyInAnyOrder(expected.split(" "));
        assertThat(new VoterSelection("a1", current, hosts, live).next()).isEqualTo(current);
    }
}
