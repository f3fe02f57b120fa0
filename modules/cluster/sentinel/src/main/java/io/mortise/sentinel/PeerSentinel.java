package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Another sentinel, and what it last reported. */
final class PeerSentinel {

    /** A peer that is silent for this long no longer counts, and another sentinel may take over its failover. */
    static final long SILENCE_MILLIS = 2_000;

    final String id;

    /** The names of the primaries that it monitors. They are kept while it is silent, until {@code SENTINEL RESET}. */
    final Set<String> names = new HashSet<>();

    /** The names of the primaries for which a {@code +sdown} event has been published about this peer. */
    final Set<String> downFor = new HashSet<>();

    final long created = Clock.now();

    /** The address at which clients reach it. */
    Address address;

    @Nullable
    String group;

    List<StatusMessage.PrimaryStatus> views = List.of();
    long lastHeard = Clock.NEVER;
    boolean keepsInSyncSets;

    PeerSentinel(String id, Address address) {
        this.id = id;
        this.address = address;
    }

    boolean isPresent() {
        return Clock.since(lastHeard) < SILENCE_MILLIS;
    }

    long silence() {
        return Clock.since(Math.max(lastHeard, created));
    }

    boolean findsDown(MonitoredPrimary monitored) {
        return isPresent()
                && views.contains(new StatusMessage.PrimaryStatus(
                        monitored.name, monitored.primary.address, monitored.configEpoch, true));
    }

    /** The peer's description in events. */
    String describe(MonitoredPrimary monitored) {
        return "sentinel " + id + " " + SentinelEvents.format(address) + " @ " + monitored;
    }
}
