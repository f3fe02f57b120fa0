package io.mortise.cluster;

import io.mortise.cluster.topology.Change;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proposes the changes that a loop asks for at every turn until it sees them made, without repeating itself. */
final class Proposer implements Consumer<Change> {

    private static final Logger LOG = LoggerFactory.getLogger(Proposer.class);
    private static final long PAUSE_MILLIS = 100;

    private final Function<Change, CompletableFuture<Void>> log;
    private final Set<Change> underWay = ConcurrentHashMap.newKeySet();

    Proposer(Function<Change, CompletableFuture<Void>> log) {
        this.log = log;
    }

    @Override
    public void accept(Change change) {
        if (underWay.add(change)) {
            CompletableFuture<?> unused = log.apply(change)
                    .whenCompleteAsync(
                            (nothing, failure) -> {
                                LOG.debug("Proposed {}", change, failure);
                                underWay.remove(change);
                            },
                            CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run));
        }
    }
}
