package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The primaries that this sentinel monitors, by name, in the order in which they were added. */
final class MonitoredPrimaries {
    private final Map<String, MonitoredPrimary> byName = new LinkedHashMap<>();
    private final LocalSentinel self;
    private final FailoverDecisions decisions;
    private final SentinelEvents events;
    private final ScriptRunner scripts;
    private final LoopSignals loop;
    private final BiFunction<MonitoredPrimary, Address, MonitoredServer> newServer;

    MonitoredPrimaries(
            LocalSentinel self,
            FailoverDecisions decisions,
            SentinelEvents events,
            ScriptRunner scripts,
            LoopSignals loop,
            BiFunction<MonitoredPrimary, Address, MonitoredServer> newServer) {
        this.self = self;
        this.decisions = decisions;
        this.events = events;
        this.scripts = scripts;
        this.loop = loop;
        this.newServer = newServer;
    }

    MonitoredPrimary add(String name, Address address, PrimaryOptions policy) {
        if (byName.containsKey(name)) {
            throw new InvalidConfigException("Duplicate master name.");
        }
        FailoverStatus failover = new FailoverStatus(name, self, decisions);
        MonitoredPrimary monitored =
                new MonitoredPrimary(name, address, policy, failover, self, events, scripts, loop, newServer);
        byName.put(name, monitored);
        return monitored;
    }

    void remove(String name) {
        byName.remove(name);
    }

    @Nullable
    MonitoredPrimary get(String name) {
        return byName.get(name);
    }

    Collection<MonitoredPrimary> values() {
        return byName.values();
    }

    Set<String> names() {
        return byName.keySet();
    }

    int size() {
        return byName.size();
    }
}
