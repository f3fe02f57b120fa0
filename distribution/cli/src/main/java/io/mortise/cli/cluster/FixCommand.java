package io.mortise.cli.cluster;

import io.mortise.cli.console.CliException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code fix}: gives every slot an owner, and closes the slots that a broken move has left open. It deletes no key. */
record FixCommand(Cluster cluster, ClusterOptions options, ClusterOutput output) {
    boolean run() {
        CheckCommands checks = new CheckCommands(cluster, output);
        cluster.settle();
        boolean healthy = checks.check(true);
        if (options.searchMultipleOwners) {
            healthy &= checks.checkOwners();
        }
        if (healthy) {
            return true;
        }
        long absent = cluster.unreachable().stream()
                .filter(line -> !line.slots().isEmpty())
                .count();
        if (absent > 0 && !options.fixWithUnreachablePrimaries) {
            throw new CliException(
                    "*** " + absent + " masters with slots cannot be reached. To give their slots to others, and"
                            + " so give up their keys, add --cluster-fix-with-unreachable-masters.");
        }
        cover(checks.uncoveredSlots());
        checks.openSlots().forEach(this::close);
        cluster.awaitAgreement();
        if (options.searchMultipleOwners) {
            checks.sharedSlots().forEach(this::gather);
            cluster.awaitAgreement();
        }
        return checks.check(false);
    }

    /** A slot goes to the primary with most of its keys; the slots with no keys are shared out in ranges. */
    private void cover(BitSet uncovered) {
        if (uncovered.isEmpty()) {
            return;
        }
        output.step("Fixing slots coverage...");
        output.line("These slots have no owner: " + Slots.describe(uncovered));
        List<NodeClient> primaries = cluster.primaries();
        if (primaries.isEmpty()) {
            throw new CliException("[ERR] There is no master to take them.");
        }
        output.confirm("Give each to the master that has its keys, and the empty ones to any?");
        List<Integer> slots = uncovered.stream().boxed().toList();
        List<List<Long>> keys =
                primaries.stream().map(node -> node.keyCounts(slots)).toList();
        Map<NodeClient, List<Integer>> grants = new LinkedHashMap<>();
        for (int index = 0; index < slots.size(); index++) {
            int chosen = index * primaries.size() / slots.size();
            for (int other = 0; other < primaries.size(); other++) {
                chosen = keys.get(other).get(index) > keys.get(chosen).get(index) ? other : chosen;
            }
            grants.computeIfAbsent(primaries.get(chosen), first -> new ArrayList<>())
                    .add(slots.get(index));
        }
        grants.forEach(this::grant);
        cluster.awaitAgreement();
    }

    private void grant(NodeClient node, List<Integer> slots) {
        output.step("Covering " + slots.size() + " slots with " + node);
        node.refresh();
        BitSet assigned = new BitSet();
        node.view().forEach(line -> assigned.or(line.slots()));
        List<Integer> stale = slots.stream().filter(assigned::get).toList();
        if (!stale.isEmpty()) {
            node.require("CLUSTER", "DELSLOTS", stale);
        }
        node.require("CLUSTER", "ADDSLOTS", slots);
        // Its claim has to outrank the former owner's.
        node.require("CLUSTER", "BUMPEPOCH");
    }

    /** Finishes a migration that may have moved keys, and cancels a migration that cannot have. */
    private void close(int slot) {
        output.step("Fixing open slot " + slot);
        NodeClient owner = ownerOf(slot);
        List<NodeClient> guests = cluster.primaries().stream()
                .filter(node -> !node.equals(owner))
                .filter(node -> holdsKeys(node, slot)
                        || (node.self().importing().containsKey(slot)
                                && node.id().equals(owner.self().migrating().get(slot))))
                .toList();
        if (guests.size() == 1) {
            output.mark("Moving slot " + slot + " from " + owner + " to " + guests.get(0) + ": ");
            new SlotMover(cluster, options).move(slot, owner, guests.get(0), () -> output.mark("."));
            output.line("");
        } else {
            gather(slot, guests);
        }
        for (NodeClient node : cluster.primaries()) {
            node.requireUnless("only with masters", "CLUSTER", "SETSLOT", slot, "STABLE");
        }
    }

    /** Brings the keys that other nodes have of a slot to its owner. */
    private void gather(int slot, List<NodeClient> holders) {
        NodeClient owner = ownerOf(slot);
        owner.require("CLUSTER", "SETSLOT", slot, "STABLE");
        for (NodeClient holder : holders) {
            if (!holder.equals(owner)) {
                output.line("Moving the keys of slot " + slot + " from " + holder + " to " + owner);
                // Only an open slot lets a node that is not its owner send its keys.
                holder.require("CLUSTER", "SETSLOT", slot, "IMPORTING", owner.id());
                new SlotMover(cluster, options).moveKeys(slot, holder, owner, () -> {});
                holder.require("CLUSTER", "SETSLOT", slot, "STABLE");
            }
        }
    }

    private NodeClient ownerOf(int slot) {
        List<NodeClient> owners = cluster.primaries().stream()
                .filter(node -> node.slots().get(slot))
                .toList();
        if (owners.size() != 1) {
            throw new CliException(
                    "[ERR] Slot " + slot + " is claimed by " + owners + ". Choose its owner with CLUSTER SETSLOT.");
        }
        return owners.get(0);
    }

    private static boolean holdsKeys(NodeClient node, int slot) {
        return node.keyCounts(List.of(slot)).get(0) > 0;
    }
}
