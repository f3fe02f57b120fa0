package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HexFormat;
import java.security.SecureRandom;
/** This sentinel's id, address and current epoch. The sentinel's monitor guards the fields that are not volatile. */
final class LocalSentinel {
    volatile String id = newId();
    long currentEpoch;
    boolean started;

    private final int port;
    private final Options options;
    private final Events events;
    private final LoopSignals loop;

    LocalSentinel(int port, Options options, Events events, LoopSignals loop) {
        this.port = port;
        this.options = options;
        this.events = events;
        this.loop = loop;
    }

    /** Where clients reach this sentinel, which is at that host unless it announces another. */
    Address announced(String host) {
        return new Address(
                options.announceIp.isEmpty() ? host : options.announceIp,
                options.announcePort == 0 ? port : options.announcePort);
    }

    Address announcedBus() {
        return Options.busOf(announced(""));
    }

    void noteEpoch(long epoch) {
        if (epoch > currentEpoch) {
            currentEpoch = epoch;
            loop.changed();
            if (started) {
                events.notice("+new-epoch", epoch);
            }
        }
    }

    private static String newId() {
        byte[] id = new byte[20];
        new SecureRandom().nextBytes(id);
        return HexFormat.of().formatHex(id);
    }
}
