package io.mortise.cluster;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Reply;
import io.mortise.cluster.topology.ClusterException;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the cluster's commands share: common flags, and handlers that look up the current node. */
final class ClusterCommandSupport {

    static final Family FAMILY = Family.of("cluster");

    private static final Logger LOG = LoggerFactory.getLogger(ClusterCommandSupport.class);

    private final Supplier<ClusterNode> currentNode;

    ClusterCommandSupport(Supplier<ClusterNode> currentNode) {
        this.currentNode = currentNode;
    }

    /** Begins the declaration of a subcommand that changes nothing. */
    static Command.Builder readCommand(String name, String syntax) {
        return FAMILY.command("CLUSTER " + name, syntax).flags(Flag.STALE);
    }

    /** Begins the declaration of a subcommand for operators. */
    static Command.Builder adminCommand(String name, String syntax) {
        return readCommand(name, syntax).flags(Flag.ADMIN, Flag.NO_ASYNC_LOADING);
    }

    /** A handler that replies at once. It fails if cluster mode is off. */
    Handler immediate(BiConsumer<Call, ClusterNode> handler) {
        return call -> {
            try {
                handler.accept(call, currentNode.get());
            } catch (ClusterException e) {
                throw new CommandException(e.error());
            }
        };
    }

    /**
     * A handler that validates the request and returns the work to do. The work runs on another thread, where it may
     * wait for other nodes. The reply is {@code OK}.
     */
    Handler deferred(BiFunction<Call, ClusterNode, Runnable> handler) {
        return deferredWithStatus((call, node) -> {
            Runnable work = handler.apply(call, node);
            return () -> {
                work.run();
                return "OK";
            };
        });
    }

    Handler deferredWithStatus(BiFunction<Call, ClusterNode, Supplier<String>> handler) {
        return immediate((call, node) -> {
            Supplier<String> work = handler.apply(call, node);
            if (!call.canBlock()) {
                throw new ClusterException("ERR '" + call.command().name()
                        + "' has to be agreed by the cluster, so it cannot run in a transaction or script");
            }
            CompletableFuture<Consumer<Reply>> reply = new CompletableFuture<>();
            node.executor.execute(() -> reply.complete(outcome(work)));
            call.replyLater(reply);
        });
    }

    private static Consumer<Reply> outcome(Supplier<String> work) {
        try {
            String status = work.get();
            return reply -> reply.status(status);
        } catch (ClusterException e) {
            return reply -> reply.error(e.error());
        } catch (RuntimeException e) {
            LOG.error("A CLUSTER command failed", e);
            return reply -> reply.error("ERR command failed: " + e);
        }
    }
}
