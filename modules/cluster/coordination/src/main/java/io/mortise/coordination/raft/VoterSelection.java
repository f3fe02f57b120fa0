package io.mortise.coordination.raft;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses the voters: one, three or five, since an even number survives no more failures than the odd one below it.
 *
 * @param hosts the host of each member
 * @param live the members that answer
 */
record VoterSelection(String leader, Set<String> voters, Map<String, String> hosts, Set<String> live) {

    static final int MAX_VOTERS = 5;

    /**
     * The voters after one step towards the best choice, or the same ones. A successor is added before a voter leaves.
     */
    Set<String> next() {
        Set<String> next = new HashSet<>(voters);
        List<String> candidates = hosts.keySet().stream()
                .filter(id -> live.contains(id) && !voters.contains(id))
                .sorted(Comparator.comparing(this::votersOnSameHost).thenComparing(Comparator.naturalOrder()))
                .toList();
        List<String> removable = voters.stream()
                .filter(id -> !id.equals(leader))
                .sorted(Comparator.comparing(this::isPresent)
                        .thenComparing(this::votersOnSameHost, Comparator.reverseOrder())
                        .thenComparing(Comparator.naturalOrder()))
                .toList();
        int available = (int) voters.stream().filter(hosts::containsKey).count() + candidates.size();
        int wanted = Math.min(MAX_VOTERS, (available - 1) | 1);
        if (voters.size() > wanted) {
            next.remove(removable.get(0));
        } else if (!candidates.isEmpty()
                && (voters.size() < wanted || (!removable.isEmpty() && beats(candidates.get(0), removable.get(0))))) {
            next.add(candidates.get(0));
        }
        return next;
    }

    private boolean beats(String candidate, String voter) {
        return !isPresent(voter) || votersOnSameHost(candidate) + 1 < votersOnSameHost(voter);
    }

    private boolean isPresent(String id) {
        return hosts.containsKey(id) && live.contains(id);
    }

    /** How many voters the member's host has. */
    private long votersOnSameHost(String id) {
        String host = hosts.getOrDefault(id, "");
        return voters.stream().map(hosts::get).filter(host::equals).count();
    }
}
