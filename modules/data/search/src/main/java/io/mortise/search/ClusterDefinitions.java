package io.mortise.search;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Protocol;
import io.mortise.api.net.Shards;
import io.mortise.search.match.QueryBudget;
import io.mortise.search.text.ArgumentReader;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the definitions the same on all shards of a cluster. Each shard has them in its persistent state, so they are saved
 * with its keys and outlast a failover.
 *
 * <ul>
 *   <li>To <em>synchronize</em> is to compare the shards' digests and, if they differ, to give every shard the newest version of
 *       each {@linkplain StampedEntries entry}.
 *   <li>A change runs on the <em>first shard</em>, which has the lowest slot, so that changes have one order. The shards are
 *       synchronized before and after it.
 *   <li>Every query carries a digest, and synchronizes the shards if one of them has another. That completes a change that was
 *       interrupted.
 *   <li>The first shard also synchronizes them when the cluster has a new primary, so a new shard indexes its keys as they arrive.
 * </ul>
 */
final class ClusterDefinitions {

    private static final Logger LOG = LoggerFactory.getLogger(ClusterDefinitions.class);
    private static final long CHECK_INTERVAL_MILLIS = 1000;
    private static final long BACKGROUND_TIMEOUT_MILLIS = 10_000;

    private final Catalog catalog;
    private final SearchSettings settings;
    private volatile @Nullable ScheduledExecutorService thread;
    private volatile Set<String> informedPrimaries = Set.of();

    /** Whether the running command is nested in {@link #apply}. It is used only while no other command runs. */
    private boolean isApplying;

    ClusterDefinitions(Catalog catalog, SearchSettings settings) {
        this.catalog = catalog;
        this.settings = settings;
    }

    /** Whether this server needs no other for a search: it is standalone, or the primary of a cluster's only shard. */
    static boolean hasAllKeys(Server server) {
        if (!server.isClustered()) {
            return true;
        }
        Map<String, BitSet> primaries = server.shards().primaries();
        return primaries.size() == 1 && primaries.containsValue(server.shards().servedSlots());
    }

    static void requireCanWait(Call call) {
        if (!call.canBlock()) {
            throw new CommandException("ERR '" + call.command().name()
                    + "' has to ask other cluster nodes, so it cannot run in a transaction or script");
        }
    }

    void start(Server server) {
        if (server.isClustered()) {
            ScheduledExecutorService started = Executors.newSingleThreadScheduledExecutor(task -> {
                Thread daemon = new Thread(task, "mortise-search-definitions");
                daemon.setDaemon(true);
                return daemon;
            });
            Future<?> unused = started.scheduleWithFixedDelay(
                    () -> informNewPrimaries(server),
                    CHECK_INTERVAL_MILLIS,
                    CHECK_INTERVAL_MILLIS,
                    TimeUnit.MILLISECONDS);
            thread = started;
        }
    }

    void stop() {
        ScheduledExecutorService running = thread;
        if (running != null) {
            running.shutdownNow();
        }
    }

    /** Wraps the handler of a command that changes definitions, and whose reply is a status or an integer. */
    Handler changing(Handler handler) {
        return call -> {
            if (changesHere(call)) {
                handler.handle(call);
            } else {
                change(call, ArgumentReader.copy(call, 0));
            }
        };
    }

    /** Wraps the handler of a command that reads only definitions. In a transaction or script, this node's have to do. */
    Handler reading(Handler handler) {
        return call -> {
            if (!call.canBlock() || hasAllKeys(call.server())) {
                handler.handle(call);
            } else {
                whenSynchronized(call, new Deadline(settings.timeoutMillis()), handler);
            }
        };
    }

    boolean changesHere(Call call) {
        return isApplying || call.isRepeat() || hasAllKeys(call.server());
    }

    /** Has the first shard run the request, and gives the client its reply once all shards have the change. */
    void change(Call call, List<Bytes> request) {
        requireCanWait(call);
        Shards shards = call.server().shards();
        Deadline deadline = new Deadline(settings.timeoutMillis());
        CompletableFuture<Bytes> reply = synchronize(shards, deadline)
                .thenCompose(digest -> deadline.limit(
                        shards.send(firstPrimary(shards.primaries()), ShardRequest.of("DEFINE", request))))
                .thenCompose(answer -> synchronize(shards, deadline).thenApply(digest -> answer.get(0)));
        call.await(reply, (again, line) -> {
            Bytes content = line.slice(1, line.length() - 2);
            switch (line.at(0)) {
                case '-' -> throw new CommandException(content);
                case ':' -> again.reply().integer(Long.parseLong(content.toString()));
                default -> again.reply().status(content.toString());
            }
        });
    }

    /** On the first shard: runs another node's request, and replies with its reply as a string. */
    void apply(Call call, List<Bytes> request) {
        if (!request.get(0).toString().regionMatches(true, 0, "FT.", 0, "FT.".length())) {
            throw CommandException.syntax();
        }
        isApplying = true;
        try {
            Bytes reply = call.capture(request, Protocol.RESP2).copy();
            informedPrimaries = call.server().shards().primaries().keySet();
            call.reply().bulk(reply);
        } finally {
            isApplying = false;
        }
    }

    /** Runs the handler once this node has the definitions of all shards. A replica has to wait for its primary's stream. */
    void whenSynchronized(Call call, Deadline deadline, Handler handler) {
        call.await(synchronize(call.server().shards(), deadline), (again, digest) -> {
            if (digest.equals(catalog.digest())) {
                handler.handle(again);
            } else if (deadline.hasPassed()) {
                throw new CommandException(QueryBudget.TIMED_OUT);
            } else {
                again.await(deadline.pause(), (later, unused) -> whenSynchronized(later, deadline, handler));
            }
        });
    }

    private void informNewPrimaries(Server server) {
        try {
            if (catalog.isEmpty()) {
                return;
            }
            Shards shards = server.shards();
            Map<String, BitSet> primaries = shards.primaries();
            if (!primaries.keySet().equals(informedPrimaries)
                    && shards.servedSlots().intersects(primaries.getOrDefault(firstPrimary(primaries), new BitSet()))) {
                Bytes unused = synchronize(shards, new Deadline(BACKGROUND_TIMEOUT_MILLIS))
                        .get();
                informedPrimaries = primaries.keySet();
            }
        } catch (CommandException | ExecutionException e) {
            LOG.debug("The shards cannot be given the search definitions now: {}", e.getMessage());
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Completes with the digest that the shards then have. */
    private static CompletableFuture<Bytes> synchronize(Shards shards, Deadline deadline) {
        return askAll(shards, deadline, "DIGEST", List.of())
                .thenCompose(digests -> Set.copyOf(digests).size() == 1
                        ? CompletableFuture.completedFuture(digests)
                        : askAll(shards, deadline, "DEFINITIONS", List.of())
                                .thenCompose(all -> askAll(
                                        shards,
                                        deadline,
                                        "MERGE",
                                        StampedEntries.decode(all).encode())))
                .thenApply(digests -> digests.get(0));
    }

    /** Completes with the strings of all primaries' replies. */
    private static CompletableFuture<List<Bytes>> askAll(
            Shards shards, Deadline deadline, String subcommand, List<Bytes> arguments) {
        List<Bytes> request = ShardRequest.of(subcommand, arguments);
        List<CompletableFuture<List<Bytes>>> replies = shards.primaries().keySet().stream()
                .map(primary -> deadline.limit(shards.send(primary, request)))
                .toList();
        return CompletableFuture.allOf(replies.toArray(CompletableFuture<?>[]::new))
                .thenApply(done ->
                        replies.stream().flatMap(reply -> reply.join().stream()).toList());
    }

    private static String firstPrimary(Map<String, BitSet> primaries) {
        return primaries.entrySet().stream()
                .filter(primary -> !primary.getValue().isEmpty())
                .min(Comparator.comparingInt(primary -> primary.getValue().nextSetBit(0)))
                .orElseThrow(() -> new CommandException("CLUSTERDOWN Hash slot not served"))
                .getKey();
    }
}
