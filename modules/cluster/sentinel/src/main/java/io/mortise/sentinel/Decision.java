package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;

/**
 * What the sentinels have agreed about one name: its latest failover, and its primary.
 *
 * @param leader the sentinel that carries the failover out
 * @param candidate the one replica that may be promoted in this epoch
 * @param configEpoch the epoch in which the primary became that
 */
record Decision(long epoch, Stage stage, String leader, Address candidate, Address primary, long configEpoch) {

    static final Decision NONE = new Decision(0, Stage.CLOSED, "", new Address("", 0), new Address("", 0), 0);

    enum Stage {
        /** The candidate is being promoted. Clients are still sent to the old primary. */
        PROMOTING,
        /** The candidate is the primary, and the other replicas are being pointed at it. */
        REPOINTING,
        /** The failover is complete, or was given up. */
        CLOSED
    }

    boolean isOpen() {
        return stage != Stage.CLOSED;
    }

    Decision switched() {
        return new Decision(epoch, Stage.REPOINTING, leader, candidate, candidate, epoch);
    }

    Decision closed() {
        return new Decision(epoch, Stage.CLOSED, leader, candidate, primary, configEpoch);
    }

    Encoder write(Encoder out) {
        out.number(epoch).text(stage.name()).text(leader);
        return out.address(candidate).address(primary).number(configEpoch);
    }

    static Decision read(Decoder in) {
        return new Decision(in.number(), Stage.valueOf(in.text()), in.text(), in.address(), in.address(), in.number());
    }
}
