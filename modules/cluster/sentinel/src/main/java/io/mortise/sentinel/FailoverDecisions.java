package io.mortise.sentinel;

import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import io.mortise.coordination.Machine;
import java.util.Map;
import java.util.TreeMap;

/**
 * The state that the sentinels replicate through Raft: one decision for each monitored name. The only command is a
 * compare-and-set on a decision. So if several sentinels propose the same epoch, exactly one wins, and a leader that
 * has been replaced can change nothing.
 */
final class FailoverDecisions implements Machine {

    private static final long FORMAT = 1;

    private final Runnable onChange;
    private final Map<String, FailoverDecision> byName = new TreeMap<>();

    FailoverDecisions(Runnable onChange) {
        this.onChange = onChange;
    }

    static byte[] replacement(String name, FailoverDecision expected, FailoverDecision next) {
        return next.write(expected.write(new Encoder().number(FORMAT).text(name)))
                .toArray();
    }

    synchronized FailoverDecision about(String name) {
        return byName.getOrDefault(name, FailoverDecision.NONE);
    }

    @Override
    public synchronized byte[] apply(byte[] command) {
        Decoder in = open(command);
        String name = in.text();
        if (FailoverDecision.read(in).equals(about(name))) {
            byName.put(name, FailoverDecision.read(in));
            onChange.run();
        }
        return new byte[0];
    }

    @Override
    public synchronized byte[] snapshot() {
        Encoder out = new Encoder().number(FORMAT);
        return out.each(byName.entrySet(), it -> it.getValue().write(out.text(it.getKey())))
                .toArray();
    }

    @Override
    public synchronized void restore(byte[] snapshot) {
        Decoder in = open(snapshot);
        byName.clear();
        in.each(() -> Map.entry(in.text(), FailoverDecision.read(in)))
                .forEach(it -> byName.put(it.getKey(), it.getValue()));
        onChange.run();
    }

    private static Decoder open(byte[] bytes) {
        Decoder in = new Decoder(bytes);
        if (in.number() != FORMAT) {
            throw new IllegalArgumentException("it holds the decisions of a newer version of Mortise");
        }
        return in;
    }
}
