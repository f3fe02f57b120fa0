package io.mortise.sentinel;

import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import java.util.Map;
import java.util.TreeMap;

/**
 * The state that the sentinels replicate through Raft: a decision and an in-sync set for each monitored name. Every
 * command is a compare-and-set. So if several sentinels propose the same epoch, exactly one wins, and a leader that has
 * been replaced can change nothing. Likewise, of dropping a replica and promoting it only the first succeeds.
 *
 * <p>Version 0.1.0 reads only format 1, which has no in-sync sets. So that format is written until the first set is.
 */
final class FailoverDecisions implements Machine {

    private static final long DECISIONS_ONLY = 1;
    private static final long WITH_SETS = 2;

    private final Runnable onChange;
    private final Map<String, FailoverDecision> byName = new TreeMap<>();
    private final Map<String, InSyncSet> sets = new TreeMap<>();

    FailoverDecisions(Runnable onChange) {
        this.onChange = onChange;
    }

    static byte[] replacement(String name, FailoverDecision expected, FailoverDecision next) {
        return next.write(expected.write(new Encoder().number(DECISIONS_ONLY).text(name)))
                .toArray();
    }

    /** Succeeds only if the decision is still the expected one, and the set is the next revision. */
    static byte[] replacement(String name, FailoverDecision expected, InSyncSet next) {
        return next.write(expected.write(new Encoder().number(WITH_SETS).text(name)))
                .toArray();
    }

    synchronized FailoverDecision about(String name) {
        return byName.getOrDefault(name, FailoverDecision.NONE);
    }

    synchronized InSyncSet setOf(String name) {
        return sets.getOrDefault(name, InSyncSet.NONE);
    }

    synchronized boolean hasSets() {
        return !sets.isEmpty();
    }

    @Override
    public synchronized byte[] apply(byte[] command) {
        Decoder in = new Decoder(command);
        long format = format(in);
        String name = in.text();
        if (!FailoverDecision.read(in).equals(about(name))) {
            return new byte[0];
        }
        if (format == DECISIONS_ONLY) {
            byName.put(name, FailoverDecision.read(in));
        } else {
            InSyncSet next = InSyncSet.read(in);
            if (next.revision() == setOf(name).revision() + 1) {
                sets.put(name, next);
            }
        }
        onChange.run();
        return new byte[0];
    }

    @Override
    public synchronized byte[] snapshot() {
        Encoder out = new Encoder().number(hasSets() ? WITH_SETS : DECISIONS_ONLY);
        out.each(byName.entrySet(), it -> it.getValue().write(out.text(it.getKey())));
        if (hasSets()) {
            out.each(sets.entrySet(), it -> it.getValue().write(out.text(it.getKey())));
        }
        return out.toArray();
    }

    @Override
    public synchronized void restore(byte[] snapshot) {
        Decoder in = new Decoder(snapshot);
        long format = format(in);
        byName.clear();
        sets.clear();
        in.each(() -> Map.entry(in.text(), FailoverDecision.read(in)))
                .forEach(it -> byName.put(it.getKey(), it.getValue()));
        if (format == WITH_SETS) {
            in.each(() -> Map.entry(in.text(), InSyncSet.read(in))).forEach(it -> sets.put(it.getKey(), it.getValue()));
        }
        onChange.run();
    }

    private static long format(Decoder in) {
        long format = in.number();
        if (format != DECISIONS_ONLY && format != WITH_SETS) {
            throw new IllegalArgumentException("it holds the decisions of a newer version of Mortise");
        }
        return format;
    }
}
