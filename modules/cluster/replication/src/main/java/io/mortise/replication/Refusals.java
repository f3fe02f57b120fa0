package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Replication.Role;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The guard of a replica, and of a primary that lacks replicas. It is up only while the server is one of those, and that
 * changes only under the gate, so no script is stopped half way for want of replicas.
 */
final class Refusals implements Guard {

    /** A cluster's redirection is the more useful answer, so it comes first. */
    private static final int RANK = 100;

    private static final String READ_ONLY = "READONLY You can't write against a read only replica.";

    private final Context context;
    private final ReplicationSettings settings;
    private final Replicas replicas;
    private final Supplier<Role> role;
    private volatile @Nullable Subscription raised;

    Refusals(Context context, Replicas replicas, Supplier<Role> role) {
        this.context = context;
        this.settings = context.settings();
        this.replicas = replicas;
        this.role = role;
    }

    @Override
    public @Nullable String refusal(Attempt attempt) {
        Command command = attempt.command();
        Role now = role.get();
        if (now == Role.PRIMARY) {
            return command.isWrite(attempt) ? "NOREPLICAS Not enough good replicas to write." : null;
        }
        if (command.isWrite(attempt) && isReadOnly()) {
            return READ_ONLY;
        }
        if (now != Role.CONNECTED
                && touchesData(command, attempt)
                && context.persistence().map(Persistence::isSuspended).orElse(false)) {
            return "MASTERDOWN This replica has dropped its data for a full sync that has not succeeded.";
        }
        return now == Role.CONNECTED || settings.servesStale.get() || command.has(Flag.STALE)
                ? null
                : "MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.";
    }

    @Override
    public int rank() {
        return RANK;
    }

    @Override
    public @Nullable String workerWriteRefusal() {
        return role.get() != Role.PRIMARY && isReadOnly() ? READ_ONLY : null;
    }

    boolean isOutOfDate() {
        return isNeeded() != (raised != null);
    }

    /** Needs the gate. */
    void review() {
        if (!isNeeded()) {
            close();
        } else if (raised == null) {
            raised = context.server().guard(this);
        }
    }

    void close() {
        Optional.ofNullable(raised).ifPresent(Subscription::close);
        raised = null;
    }

    private boolean isReadOnly() {
        return settings.readOnly.get() || context.isSupervised();
    }

    private static boolean touchesData(Command command, Attempt attempt) {
        return command.has(Flag.READ_ONLY) || command.isWrite(attempt);
    }

    private boolean isNeeded() {
        return role.get() != Role.PRIMARY
                || (settings.needsReplicas() && replicas.countKeepingUp() < settings.leastReplicas.get());
    }
}
