package io.mortise.distribution.fault;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Brings about faults, as a seed decides, and notes them in the history. The seed fixes the kinds of fault and the
 * choices between nodes, but not the timing of the servers.
 */
public final class FaultInjector {

    public enum Fault {
        KILL,
        PAUSE,
        PARTITION
    }

    private final Testbed testbed;
    private final History history;
    private final Random random;
    private final List<Fault> deck = new ArrayList<>();
    private final List<ProxiedNode> killed = new ArrayList<>();
    private final List<ProxiedNode> paused = new ArrayList<>();

    public FaultInjector(Testbed testbed, History history, long seed) {
        this.testbed = testbed;
        this.history = history;
        random = new Random(seed);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public Random random() {
        return random;
    }

    /** Strikes the nodes with the next kind of fault. Each three in a row hold every kind. */
    public Fault inject(List<ProxiedNode> victims) {
        if (deck.isEmpty()) {
            deck.addAll(List.of(Fault.values()));
            Collections.shuffle(deck, random);
        }
        Fault fault = deck.remove(0);
        inject(fault, victims);
        return fault;
    }

    /** A partition leaves the victims able to reach each other. */
    public void inject(Fault fault, List<ProxiedNode> victims) {
        history.note(fault + " " + victims);
        switch (fault) {
            case KILL -> {
                victims.forEach(ProxiedNode::kill);
                killed.addAll(victims);
            }
            case PAUSE -> {
                victims.forEach(ProxiedNode::pause);
                paused.addAll(victims);
            }
            case PARTITION -> testbed.isolate(victims);
        }
    }

    /** Undoes every fault, and waits for the nodes that it restarts. */
    public void repair() {
        history.note("MEND");
        testbed.heal();
        paused.stream().filter(ProxiedNode::isAlive).forEach(ProxiedNode::resume);
        paused.clear();
        Testbed.start(killed);
        killed.clear();
    }
}
