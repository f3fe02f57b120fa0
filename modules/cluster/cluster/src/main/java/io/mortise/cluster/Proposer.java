package io.mortise.cluster;

import io.mortise.cluster.topology.TopologyChange;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Proposes a change unless the same change is already pending. A loop can thus ask for it in every turn. */
final class Proposer implements Consumer<TopologyChange> {

    private static final Logger LOG = LoggerFactory.getLogger(Proposer.class);
    private static final long PAUSE_MILLIS = 100;

    private final Function<TopologyChange, CompletableFuture<Void>> log;
    private final Set<TopologyChange> underWay = ConcurrentHashMap.newKeySet();

    Proposer(Function<TopologyChange, CompletableFuture<Void>> log) {
        this.log = log;
    }

    @Override
    public void accept(TopologyChange change) {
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
