package io.mortise.core.execution;

import io.mortise.core.lock.GateLoan;
import io.mortise.core.session.BusyState;
import org.jspecify.annotations.Nullable;

/**
 * What bundles can put in the way of commands, shared by all threads. Only the classes that assemble others see this
 * record.
 *
 * @param routing is null unless the server is a cluster node
 */
public record CommandHooks(
        Guards guards,
        CommandObservers observers,
        Postponements postponements,
        BusyState busy,
        GateLoan gateLoan,
        @Nullable ClusterRouting routing) {

    public static CommandHooks of(@Nullable ClusterRouting routing) {
        return new CommandHooks(
                new Guards(), new CommandObservers(), new Postponements(), new BusyState(), new GateLoan(), routing);
    }

    static CommandHooks withoutRouting() {
        return of(null);
    }
}
