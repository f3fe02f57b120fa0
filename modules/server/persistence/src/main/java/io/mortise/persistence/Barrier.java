package io.mortise.persistence;

import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.Guard;
import io.mortise.spi.SystemServer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A guard that is up only while it is needed, since each one adds to the cost of every command. */
final class Barrier {
    private final SystemServer server;
    private final Guard guard;
    private volatile @Nullable Subscription raised;

    Barrier(SystemServer server, Guard guard) {
        this.server = server;
        this.guard = guard;
    }

    /** Refuses writes, and {@code PING} so that a health check notices, whenever there is an error to give. */
    static Barrier againstWrites(SystemServer server, Supplier<@Nullable String> error) {
        return new Barrier(server, attempt -> {
            Command command = attempt.command();
            return command.isWrite(attempt) || command.name().equals("ping") ? error.get() : null;
        });
    }

    boolean isRaised() {
        return raised != null;
    }

    synchronized void setRaised(boolean wanted) {
        if (wanted && raised == null) {
            raised = server.guard(guard);
        } else if (!wanted && raised != null) {
            raised.close();
            raised = null;
        }
    }
}
