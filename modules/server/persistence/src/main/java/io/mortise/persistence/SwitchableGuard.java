package io.mortise.persistence;

import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.spi.SystemServer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A guard that is installed only while it is needed, because each guard slows every command down. */
final class SwitchableGuard {
    private final SystemServer server;
    private final Guard guard;
    private volatile @Nullable Subscription active;

    SwitchableGuard(SystemServer server, Guard guard) {
        this.server = server;
        this.guard = guard;
    }

    /** Refuses writes while there is an error. It also refuses {@code PING}, so that a health check notices. */
    static SwitchableGuard againstWrites(SystemServer server, Supplier<@Nullable String> error) {
        return new SwitchableGuard(server, attempt -> {
            Command command = attempt.command();
            return command.isWrite(attempt) || command.name().equals("ping") ? error.get() : null;
        });
    }

    boolean isActive() {
        return active != null;
    }

    synchronized void setActive(boolean wanted) {
        if (wanted && active == null) {
            active = server.guard(guard);
        } else if (!wanted && active != null) {
            active.close();
            active = null;
        }
    }
}
