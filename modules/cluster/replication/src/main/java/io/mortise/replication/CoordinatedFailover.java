package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.replication.service.Replication.Address;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code FAILOVER} command: a primary swaps roles with a replica. Writes pause until the replica has all of them.
 * The primary then becomes its replica and asks it to take over. If the replica refuses, the primary takes its role
 * back. The state changes only under the gate.
 */
final class CoordinatedFailover {

    private static final Logger LOG = LoggerFactory.getLogger(CoordinatedFailover.class);

    private final RoleManager roles;
    private volatile @Nullable Plan plan;
    private volatile boolean handingOver;
    private Subscription pause = () -> {};

    CoordinatedFailover(RoleManager roles) {
        this.roles = roles;
    }

    boolean isUnderWay() {
        return plan != null;
    }

    /** The value of {@code master_failover_state} in {@code INFO}. */
    String state() {
        return plan == null ? "no-failover" : handingOver ? "failover-in-progress" : "waiting-for-sync";
    }

    void begin(Plan wanted) {
        pause = roles.pauseWrites();
        plan = wanted;
    }

    /** Whether {@link #proceed()} has something to do. Any thread may call this. */
    boolean isDue() {
        Plan current = plan;
        return current != null
                && !handingOver
                && (current.isOverdue() || caughtUp(current).isPresent());
    }

    void proceed() {
        Plan current = plan;
        if (current == null || handingOver) {
            return;
        }
        Address successor = caughtUp(current).orElse(current.isOverdue() && current.forced() ? current.target() : null);
        if (successor != null) {
            handingOver = true;
            roles.follow(successor, accepted -> {
                if (accepted) {
                    end();
                } else {
                    abort("the replica did not take over");
                }
            });
        } else if (current.isOverdue()) {
            abort("no replica caught up in time");
        }
    }

    void abort(String reason) {
        LOG.warn("The failover is given up: {}", reason);
        roles.promote();
        end();
    }

    void end() {
        plan = null;
        handingOver = false;
        pause.close();
    }

    private Optional<Address> caughtUp(Plan current) {
        long offset = roles.history.offset();
        return roles.replicas.all().stream()
                .filter(replica -> replica.acknowledged() == offset)
                .map(replica -> replica.address)
                .filter(address -> current.target() == null || address.equals(current.target()))
                .findFirst();
    }

    /**
     * What was asked for.
     *
     * @param target the successor, or null for the first replica that has everything
     * @param forced whether the target takes over at the deadline even if it is behind
     */
    record Plan(@Nullable Address target, long began, long timeoutMillis, boolean forced) {

        boolean isOverdue() {
            return timeoutMillis > 0 && ReplicationContext.now() - began >= timeoutMillis;
        }
    }
}
