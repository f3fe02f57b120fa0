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
 * Refuses commands on a replica, and writes on a primary that has too few replicas. The guard is installed only in
 * those two states. It is installed and removed under the gate, so no script is stopped halfway for lack of replicas.
 */
final class ReplicationGuard implements Guard {

    /** A cluster's redirection is the more useful answer, so it comes first. */
    private static final int RANK = 100;

    private static final String READ_ONLY = "READONLY You can't write against a read only replica.";

    private final ReplicationContext context;
    private final ReplicationSettings settings;
    private final Replicas replicas;
    private final Supplier<Role> role;
    private final SentinelWatch watch;
    private volatile @Nullable Subscription installed;

    ReplicationGuard(ReplicationContext context, Replicas replicas, Supplier<Role> role, SentinelWatch watch) {
        this.watch = watch;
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
        if (watch.mayBeReplaced() && touchesData(command, attempt)) {
            return "MASTERDOWN This server was a primary, and has yet to be confirmed by its sentinels or to sync with its successor.";
        }
        if (now != Role.CONNECTED
                && touchesData(command, attempt)
                && context.persistence().map(Persistence::isSuspended).orElse(false)) {
            return "MASTERDOWN This replica has dropped its data for a full sync that has not succeeded.";
        }
        if (now == Role.CONNECTED || settings.servesStale.get() || command.allowsStale(attempt)) {
            return null;
        }
        return attempt.caller() != null
                ? "ERR Can not execute the command on a stale replica"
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
        return isNeeded() != (installed != null);
    }

    /** Needs the gate. */
    void review() {
        if (!isNeeded()) {
            close();
        } else if (installed == null) {
            installed = context.server().guard(this);
        }
    }

    void close() {
        Optional.ofNullable(installed).ifPresent(Subscription::close);
        installed = null;
    }

    private boolean isReadOnly() {
        return settings.readOnly.get() || context.isSupervised();
    }

    private static boolean touchesData(Command command, Attempt attempt) {
        return command.has(Flag.READ_ONLY) || command.isWrite(attempt);
    }

    private boolean isNeeded() {
        return role.get() != Role.PRIMARY
                || (settings.needsReplicas() && replicas.countGoodReplicas() < settings.minReplicas.get());
    }
}
