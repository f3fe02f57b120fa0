package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.function.BiFunction;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.util.Set;
/** The primaries that this sentinel monitors, by name, in the order in which they were added. */
final class Watches {
    private final Map<String, Watch> byName = new LinkedHashMap<>();
    private final LocalSentinel self;
    private final Decisions decisions;
    private final Events events;
    private final Scripts scripts;
    private final LoopSignals loop;
    private final BiFunction<Watch, Address, Instance> newInstance;

    Watches(LocalSentinel self, Decisions decisions, Events events, Scripts scripts, LoopSignals loop, BiFunction<Watch, Address, Instance> newInstance) {
        this.self = self;
        this.decisions = decisions;
        this.events = events;
        this.scripts = scripts;
        this.loop = loop;
        this.newInstance = newInstance;
    }

    Watch add(String name, Address address, Policy policy) {
        if (byName.containsKey(name)) {
            throw new Refusal("Duplicate master name.");
        }
        FailoverStatus failover = new FailoverStatus(name, self, decisions);
        Watch watch = new Watch(name, address, policy, failover, self, events, scripts, loop, newInstance);
        byName.put(name, watch);
        return watch;
    }

    void remove(String name) {
        byName.remove(name);
    }

    @Nullable Watch get(String name) {
        return byName.get(name);
    }

    Collection<Watch> values() {
        return byName.values();
    }

    Set<String> names() {
        return byName.keySet();
    }

    int size() {
        return byName.size();
    }
}
