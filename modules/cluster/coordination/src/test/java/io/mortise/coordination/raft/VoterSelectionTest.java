package io.mortise.coordination.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.raft.VoterSelection.Location;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VoterSelectionTest {

    /** A member's letter is its host, and a1 leads at first. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            two have one voter            | a1 b1                   | a1 b1          | -  | a1
            three all vote                | a1 b1 c1                | a1             | -  | a1 b1 c1
            a silent one is not seated    | a1 b1 c1                | a1             | c1 | a1
            a silent voter gives way      | a1 b1 c1 d1             | a1 b1 c1       | b1 | a1 c1 d1
            but not to nobody             | a1 b1 c1                | a1 b1 c1       | b1 | a1 b1 c1
            voters spread over the hosts  | a1 a2 a3 a4 a5 b1 b2 c1 | a1 a2 a3 a4 a5 | -  | a1 a2 b1 b2 c1
            one that has left is replaced | a1 b1 d1                | a1 b1 c1       | -  | a1 b1 d1
            three if five would crowd     | a1 a2 a3 a4 b1 c1       | a1             | -  | a1 b1 c1
            """)
    void settlesOn(String name, String members, String voters, String silent, String expected) {
        assertThat(settle(members, voters, silent, id -> new Location("", id.substring(0, 1)), ""))
                .as(name)
                .containsExactlyInAnyOrder(expected.split(" "));
    }

    /** All nine members share a host. A member's letter is its zone, if the case has zones. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            zones spread the voters       | true  | a1 a2 a3    | -  | a1 a2 b1 b2 c1
            without zones primaries vote  | false | a2 b3 c3    | -  | a2 b3 c3
            all of them, as in Redis      | false | a1 b1 c1 c2 | -  | a1 b1 c1 c2
            one stands in for a silent one| false | a1 b3 c3    | c3 | a1 b3 a2
            two primaries are too few     | false | c2 c3       | -  | a1 a2 a3 b1 b2
            """)
    void nineThatJoinedZoneByZoneSettleOn(
            String name, boolean hasZones, String primaries, String silent, String expected) {
        assertThat(settle(
                        "a1 a2 a3 b1 b2 b3 c1 c2 c3",
                        "a1 a2 a3 b1 b2",
                        silent,
                        id -> new Location(hasZones ? id.substring(0, 1) : "", "host"),
                        primaries))
                .as(name)
                .containsExactlyInAnyOrder(expected.split(" "));
    }

    @Test
    void primariesOnOneHostDoNotTakeTheMajorityThere() {
        assertThat(settle("a1 a2 a3 b1 b2 c1", "a1", "-", id -> new Location("", id.substring(0, 1)), "a1 a2 a3"))
                .containsExactlyInAnyOrder("a1", "a2", "b1", "b2", "c1");
    }

    private static Set<String> settle(
            String members, String voters, String silent, Function<String, Location> place, String preferred) {
        Map<String, Location> locations = Stream.of(members.split(" ")).collect(Collectors.toMap(id -> id, place));
        Set<String> present = new HashSet<>(locations.keySet());
        present.remove(silent);
        Set<String> current = Set.of(voters.split(" "));
        for (int step = 0; step < 20; step++) {
            Set<String> next = new VoterSelection(
                            Collections.min(current), current, locations, present, List.of(preferred.split(" ")))
                    .next();
            if (next.equals(current)) {
                return current;
            }
            current = next;
        }
        throw new AssertionError("The voters keep changing");
    }
}
