package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Which servers may lead an in-sync set next.
 *
 * <p>A member whose process still runs has every acknowledged write. A server that has restarted has only what its files
 * kept. So it is chosen only once every member is known to be gone, because a member that merely does not answer may
 * still have everything.
 */
final class Successors {

    private Successors() {}

    /** @param statuses of the servers that answer, by address */
    static Set<Address> of(InSyncSet set, Map<Address, InSyncStatus> statuses) {
        Map<String, Address> members = set.members();
        Set<Address> running = where(statuses, status -> members.containsKey(status.identity()));
        boolean allGone = members.entrySet().stream()
                .allMatch(member -> isGone(member.getKey(), member.getValue(), set, statuses));
        if (!running.isEmpty() || !allGone) {
            return running;
        }
        return Stream.of(
                        where(statuses, status -> status.isRestartOf(set.primary())),
                        where(statuses, status -> members.keySet().stream().anyMatch(status::isRestartOf)))
                .filter(some -> !some.isEmpty())
                .findFirst()
                .orElse(statuses.containsKey(set.address()) ? Set.of(set.address()) : Set.of());
    }

    /** Whether, since the set was agreed, another process has answered at the member's address or from its folder. */
    private static boolean isGone(String member, Address address, InSyncSet set, Map<Address, InSyncStatus> statuses) {
        return statuses.entrySet().stream()
                .filter(server -> server.getValue().askedUnder() == set.revision())
                .anyMatch(server ->
                        server.getKey().equals(address) || server.getValue().isRestartOf(member));
    }

    private static Set<Address> where(Map<Address, InSyncStatus> statuses, Predicate<InSyncStatus> test) {
        return statuses.entrySet().stream()
                .filter(server -> test.test(server.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
