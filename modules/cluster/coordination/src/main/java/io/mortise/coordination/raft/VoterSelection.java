package io.mortise.coordination.raft;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Chooses the voters, so that the loss of one zone or host leaves a majority wherever the members allow that.
 *
 * <ul>
 *   <li>If no member has a zone, the preferred members vote. In a cluster those are the primaries, which are the voters of
 *       Redis Cluster and so are what its operators place apart.
 *   <li>Otherwise one, three or five members vote, since an even number survives no more failures than the odd one below
 *       it. They are dealt out over the zones, and within a zone over the hosts.
 * </ul>
 *
 * <p>Either way a member that is absent keeps its vote only while no other can take it.
 *
 * @param members where each member runs
 * @param present the members that answer, and are fit to vote
 */
record VoterSelection(
        String leader, Set<String> voters, Map<String, Location> members, Set<String> present, List<String> preferred) {

    static final int USUAL_VOTERS = 5;

    private static final int FEWEST_THAT_SURVIVE_A_LOSS = 3;
    private static final int MAX_PREFERRED = 9;

    /** @param zone empty if the member has none */
    record Location(String zone, String host) {

        /** What fails as one: the zone, or else the host. */
        String domain() {
            return zone.isEmpty() ? "host " + host : "zone " + zone;
        }
    }

    /** The best voters. Of equally good members, those that vote already stay. */
    Set<String> best() {
        int count = Math.max(odd(present.size()), odd((int)
                voters.stream().filter(members::containsKey).count()));
        Set<String> spread = pick(Math.min(USUAL_VOTERS, count), List.of());
        Set<String> fewer = pick(Math.min(FEWEST_THAT_SURVIVE_A_LOSS, count), List.of());
        if (!survivesAnyLoss(spread) && survivesAnyLoss(fewer)) {
            spread = fewer;
        }
        List<String> favoured = preferred.stream()
                .filter(members::containsKey)
                .limit(MAX_PREFERRED)
                .toList();
        boolean hasZones = members.values().stream().anyMatch(location -> !location.zone.isEmpty());
        if (hasZones || favoured.size() < FEWEST_THAT_SURVIVE_A_LOSS) {
            return spread;
        }
        Set<String> asPreferred = pick(favoured.size(), favoured);
        return survivesAnyLoss(spread) && !survivesAnyLoss(asPreferred) ? spread : asPreferred;
    }

    /**
     * The voters after one step towards the best choice, or the same ones. A successor is added before a voter leaves, and
     * the leader leaves last.
     */
    Set<String> next() {
        Set<String> best = best();
        Set<String> next = new HashSet<>(voters);
        Optional<String> missing =
                best.stream().filter(id -> !voters.contains(id)).min(Comparator.naturalOrder());
        Optional<String> surplus = voters.stream()
                .filter(id -> !best.contains(id))
                .min(Comparator.comparing((String id) -> id.equals(leader))
                        .thenComparing(present::contains)
                        .thenComparing(Comparator.naturalOrder()));
        if (missing.isPresent()) {
            next.add(missing.get());
        } else {
            surplus.ifPresent(next::remove);
        }
        return next;
    }

    private Set<String> pick(int count, List<String> favoured) {
        Set<String> picked = new HashSet<>();
        Comparator<String> bestFirst = Comparator.comparing((String id) -> !present.contains(id))
                .thenComparing(id -> !favoured.contains(id))
                .thenComparing(id -> sharing(picked, id, Location::domain))
                .thenComparing(id -> sharing(picked, id, Location::host))
                .thenComparing(id -> !id.equals(leader))
                .thenComparing(id -> !voters.contains(id))
                .thenComparing(Comparator.naturalOrder());
        for (int seat = 0; seat < count; seat++) {
            members.keySet().stream()
                    .filter(id -> !picked.contains(id) && (present.contains(id) || voters.contains(id)))
                    .min(bestFirst)
                    .ifPresent(picked::add);
        }
        return picked;
    }

    private boolean survivesAnyLoss(Set<String> chosen) {
        return chosen.stream().allMatch(id -> 2 * sharing(chosen, id, Location::domain) < chosen.size());
    }

    /** How many of the chosen members are in the same place as that member. */
    private long sharing(Set<String> chosen, String id, Function<Location, String> place) {
        String own = place.apply(requireNonNull(members.get(id)));
        return chosen.stream()
                .filter(other -> place.apply(requireNonNull(members.get(other))).equals(own))
                .count();
    }

    private static int odd(int count) {
        return Math.max(1, (count - 1) | 1);
    }
}
