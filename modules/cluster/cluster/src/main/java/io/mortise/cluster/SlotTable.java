package io.mortise.cluster;

import io.mortise.api.keyspace.Key;
import java.util.Arrays;
import java.util.BitSet;

/** Holds the node's current view, and the slots that the view lets it serve without further checks. */
final class SlotTable {
    private final ClusterSettings settings;
    private volatile Plan plan;

    SlotTable(ClusterSettings settings, ClusterView first) {
        this.settings = settings;
        this.plan = Plan.of(first, settings);
    }

    ClusterView view() {
        return plan.view;
    }

    /** Whether the cluster is up, as far as this node is concerned. */
    boolean isUp() {
        return plan.up;
    }

    /** Whether publishing the view would change what this node serves. */
    boolean isChangedBy(ClusterView view) {
        return !view.servesSameAs(plan.view) || Plan.isUp(view, settings) != plan.up;
    }

    synchronized void publish(ClusterView view) {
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

    /** A view, with one bit for each slot that is served without further checks. */
    @SuppressWarnings("ArrayRecordComponent") // It is read for every command, and never changed.
    record Plan(ClusterView view, boolean up, long[] served) {

        static Plan of(ClusterView view, ClusterSettings settings) {
            boolean up = isUp(view, settings);
            BitSet slots = up && view.leads() ? view.shard().slots().toBits() : new BitSet();
            view.shard().migrating().keySet().forEach(slots::clear);
            return new Plan(view, up, Arrays.copyOf(slots.toLongArray(), Key.SLOTS / Long.SIZE));
        }

        static boolean isUp(ClusterView view, ClusterSettings settings) {
            return view.isTrusted() && (!settings.requireFullCoverage.get() || view.isCovered());
        }
    }
}
