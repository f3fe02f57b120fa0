package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;

/**
 * What the sentinels have agreed about one monitored name: its latest failover, and its primary.
 *
 * @param leader the sentinel that runs the failover
 * @param candidate the only replica that may be promoted in this epoch
 * @param configEpoch the epoch in which the primary was promoted
 */
record FailoverDecision(long epoch, Stage stage, String leader, Address candidate, Address primary, long configEpoch) {

    static final FailoverDecision NONE =
            new FailoverDecision(0, Stage.CLOSED, "", new Address("", 0), new Address("", 0), 0);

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

    FailoverDecision switched() {
        return new FailoverDecision(epoch, Stage.REPOINTING, leader, candidate, candidate, epoch);
    }

    FailoverDecision closed() {
        return new FailoverDecision(epoch, Stage.CLOSED, leader, candidate, primary, configEpoch);
    }

    Encoder write(Encoder out) {
        out.number(epoch).text(stage.name()).text(leader);
        return out.address(candidate).address(primary).number(configEpoch);
    }

    static FailoverDecision read(Decoder in) {
        return new FailoverDecision(
                in.number(), Stage.valueOf(in.text()), in.text(), in.address(), in.address(), in.number());
    }
}
