package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import java.util.List;

/**
 * The status that a sentinel sends to its peers, twice a second and whenever the status changes.
 *
 * @param keepsInSyncSets false from version 0.1.0, whose messages end before this field
 */
record StatusMessage(long currentEpoch, List<PrimaryStatus> views, boolean keepsInSyncSets) {

    private static final long FORMAT = 1;

    /** How the sender sees one of the primaries that it monitors. */
    record PrimaryStatus(String name, Address primary, long configEpoch, boolean down) {}

    static StatusMessage of(long currentEpoch, MonitoredPrimaries primaries) {
        return new StatusMessage(
                currentEpoch,
                primaries.values().stream()
                        .map(it -> new PrimaryStatus(it.name, it.primary.address, it.configEpoch, it.primary.isDown()))
                        .toList(),
                true);
    }

    static StatusMessage read(byte[] message) {
        Decoder in = new Decoder(message);
        if (in.number() != FORMAT) {
            throw new IllegalArgumentException("The message is from a newer version of Mortise");
        }
        return new StatusMessage(
                in.number(),
                in.each(() -> new PrimaryStatus(in.text(), in.address(), in.number(), in.number() != 0)),
                in.hasMore() && in.number() != 0);
    }

    byte[] write() {
        Encoder out = new Encoder().number(FORMAT).number(currentEpoch);
        out.each(
                views,
                it -> out.text(it.name)
                        .address(it.primary)
                        .number(it.configEpoch)
                        .number(it.down ? 1 : 0));
        return out.number(keepsInSyncSets ? 1 : 0).toArray();
    }
}
