package io.mortise.sentinel;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.coordination.Encoder;
import java.util.List;

/** What a sentinel tells its colleagues, twice a second and whenever it changes. */
record Opinion(long currentEpoch, List<View> views) {

    private static final long FORMAT = 1;

    /** How it sees one of the primaries that it watches. */
    record View(String name, Address primary, long configEpoch, boolean down) {}

    static Opinion of(long currentEpoch, Watches watches) {
        return new Opinion(
                currentEpoch,
                watches.values().stream()
                        .map(it -> new View(it.name, it.primary.address, it.configEpoch, it.primary.isDown()))
                        .toList());
    }

    static Opinion read(byte[] message) {
        Decoder in = new Decoder(message);
        if (in.number() != FORMAT) {
            throw new IllegalArgumentException("The message is from a newer version of Mortise");
        }
        return new Opinion(
                in.number(), in.each(() -> new View(in.text(), in.address(), in.number(), in.number() != 0)));
    }

    byte[] write() {
        Encoder out = new Encoder().number(FORMAT).number(currentEpoch);
        out.each(
                views,
                it -> out.text(it.name)
                        .address(it.primary)
                        .number(it.configEpoch)
                        .number(it.down ? 1 : 0));
        return out.toArray();
    }
}
