package io.mortise.replication;

import io.mortise.api.Subscription;
import io.mortise.replication.service.Replication.Address;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A primary's orderly exchange of roles with a replica. Writes are parked until that replica has all of them, then the
 * primary follows it and asks it to take over. If it will not, the primary takes its role back. It changes under the gate.
 */
final class Failover {

    private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

    private final Node node;
    private volatile @Nullable Plan plan;
    private volatile boolean handingOver;
    private Subscription pause = () -> {};

    Failover(Node node) {
        this.node = node;
    }

    boolean isUnderWay() {
        return plan != null;
    }

    /** Its state in {@code INFO}. */
    String state() {
        return plan == null ? "no-failover" : handingOver ? "failover-in-progress" : "waiting-for-sync";
    }

    void begin(Plan wanted) {
        pause = node.pauseWrites();
        plan = wanted;
    }

    /** Whether {@link #proceed()} has something to do. Safe from anywhere. */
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
            node.follow(successor, accepted -> {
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
        node.promote();
        end();
    }

    void end() {
        plan = null;
        handingOver = false;
        pause.close();
    }

    private Optional<Address> caughtUp(Plan current) {
        long offset = node.history.offset();
        return node.replicas.all().stream()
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
            return timeoutMillis > 0 && Context.now() - began >= timeoutMillis;
        }
    }
}
