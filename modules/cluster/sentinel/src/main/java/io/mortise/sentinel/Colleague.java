package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Another sentinel, and what it last said. */
final class Colleague {

    /** One that has said nothing for this long has no say, and its failover can be taken over. */
    static final long SILENCE_MILLIS = 2_000;

    final String id;

    /** The names that it is known to watch. They are kept while it is away, until {@code SENTINEL RESET}. */
    final Set<String> names = new HashSet<>();

    /** The names for which it has been announced as down. */
    final Set<String> downFor = new HashSet<>();

    final long created = Clock.now();

    /** Its port for clients. */
    Address address;

    @Nullable
    String group;

    List<Opinion.View> views = List.of();
    long lastHeard = Clock.NEVER;

    Colleague(String id, Address address) {
        this.id = id;
        this.address = address;
    }

    boolean isPresent() {
        return Clock.since(lastHeard) < SILENCE_MILLIS;
    }

    long silence() {
        return Clock.since(Math.max(lastHeard, created));
    }

    boolean findsDown(Watch watch) {
        return isPresent()
                && views.contains(new Opinion.View(watch.name, watch.primary.address, watch.configEpoch, true));
    }

    /** As events name it. */
    String describe(Watch watch) {
        return "sentinel " + id + " " + Events.spell(address) + " @ " + watch;
    }
}
