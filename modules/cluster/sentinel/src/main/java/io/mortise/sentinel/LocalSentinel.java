package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.security.SecureRandom;
import java.util.HexFormat;

/** This sentinel's id, address and current epoch. The sentinel's monitor guards the fields that are not volatile. */
final class LocalSentinel {
    volatile String id = newId();
    long currentEpoch;
    boolean started;

    private final int port;
    private final SentinelOptions options;
    private final SentinelEvents events;
    private final LoopSignals loop;

    LocalSentinel(int port, SentinelOptions options, SentinelEvents events, LoopSignals loop) {
        this.port = port;
        this.options = options;
        this.events = events;
        this.loop = loop;
    }

    /** Where clients reach this sentinel: the announced address, or else the given host and the real port. */
    Address announced(String host) {
        return new Address(
                options.announceIp.isEmpty() ? host : options.announceIp,
                options.announcePort == 0 ? port : options.announcePort);
    }

    Address announcedBus() {
        return SentinelOptions.busOf(announced(""));
    }

    void advanceEpoch(long epoch) {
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
