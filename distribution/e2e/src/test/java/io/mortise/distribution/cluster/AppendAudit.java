package io.mortise.distribution.cluster;

import io.mortise.distribution.fault.History;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the lists hold in the end, against what the clients were told.
 *
 * @param lost acknowledged values that are in no list
 * @param contested positions in a list that were acknowledged for two values, which takes two primaries
 * @param misplaced acknowledged values that have survived at another position
 * @param invented values that were refused or never sent, or are there twice
 */
record AppendAudit(long acknowledged, long lost, long contested, long misplaced, long invented) {

    static AppendAudit of(History history, Map<String, Long> positions, Map<String, List<String>> lists) {
        Map<String, Long> found = new HashMap<>();
        long invented = 0;
        for (List<String> list : lists.values()) {
            for (int index = 0; index < list.size(); index++) {
                invented += found.put(list.get(index), index + 1L) == null ? 0 : 1;
            }
        }
        Set<String> claimed = new HashSet<>();
        long lost = 0;
        long contested = 0;
        long misplaced = 0;
        for (History.Operation operation : history.operations()) {
            if (operation.isAcknowledged()) {
                Long told = positions.get(operation.value());
                Long actual = found.remove(operation.value());
                contested += claimed.add(operation.key() + " " + told) ? 0 : 1;
                lost += actual == null ? 1 : 0;
                misplaced += actual != null && !actual.equals(told) ? 1 : 0;
            } else if (operation.outcome() == History.Outcome.UNKNOWN) {
                found.remove(operation.value());
            }
        }
        return new AppendAudit(claimed.size() + contested, lost, contested, misplaced, invented + found.size());
    }
}
