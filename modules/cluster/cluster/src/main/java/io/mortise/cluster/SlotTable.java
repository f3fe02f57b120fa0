package io.mortise.cluster;

import java.util.Arrays;
import java.util.BitSet;
import io.mortise.api.keyspace.Key;
/** Holds the node's current view, and the slots that the view lets it serve without further checks. */
final class SlotTable {
    private final ClusterSettings settings;
    private volatile Plan plan;

    SlotTable(ClusterSettings settings, View first) {
        this.settings = settings;
        this.plan = Plan.of(first, settings);
    }

    View view() {
        return plan.view;
    }

    /** Whether the cluster is up, as far as this node is concerned. */
    boolean isUp() {
        return plan.up;
    }

    /** Whether showing the view changes what this node serves. */
    boolean isChangedBy(View view) {
        return !view.grantsSameAs(plan.view) || Plan.isUp(view, settings) != plan.up;
    }

    synchronized void show(View view) {
        plan = isChangedBy(view) ? Plan.of(view, settings) : new Plan(view, plan.up, plan.served);
    }

    /** Returns the view and its derived state in one read, so that they match. */
    Plan current() {
        return plan;
    }

    /** Serves no slot until the next view is published. */
    synchronized void markDown() {
        plan = new Plan(plan.view, false, new long[plan.served.length]);
    }

    boolean serves(int slot) {
        return (plan.served[slot / Long.SIZE] & (1L << slot)) != 0;
    }

    /** A view, with a bit for each slot that needs no further thought. */
    @SuppressWarnings("ArrayRecordComponent") // It is read for every command, and never changed.
    record Plan(View view, boolean up, long[] served) {

        static Plan of(View view, ClusterSettings settings) {
            boolean up = isUp(view, settings);
            BitSet slots = up && view.leads() ? view.shard().slots().toBits() : new BitSet();
            view.shard().migrating().keySet().forEach(slots::clear);
            return new Plan(view, up, Arrays.copyOf(slots.toLongArray(), Key.SLOTS / Long.SIZE));
        }

        static boolean isUp(View view, ClusterSettings settings) {
            return view.isSound() && (!settings.requireFullCoverage.get() || view.isCovered());
        }
    }
}
