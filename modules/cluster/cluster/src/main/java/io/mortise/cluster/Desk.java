package io.mortise.cluster;

import io.mortise.api.command.Family;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Reply;
import io.mortise.cluster.topology.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the cluster's commands share: their declarations' flags, and the way from a handler to the node. */
final class Desk {

    static final Family FAMILY = Family.of("cluster");

    private static final Logger LOG = LoggerFactory.getLogger(Desk.class);

    private final Supplier<ClusterNode> currentNode;

    Desk(Supplier<ClusterNode> currentNode) {
        this.currentNode = currentNode;
    }

    /** Begins the declaration of a subcommand that changes nothing. */
    static Command.Builder query(String name, String syntax) {
        return FAMILY.command("CLUSTER " + name, syntax).flags(Flag.STALE);
    }

    /** Begins the declaration of a subcommand for operators. */
    static Command.Builder order(String name, String syntax) {
        return query(name, syntax).flags(Flag.ADMIN, Flag.NO_ASYNC_LOADING);
    }

    /** A handler that needs a cluster node. */
    Handler now(BiConsumer<Call, ClusterNode> handler) {
        return call -> {
            try {
                handler.accept(call, currentNode.get());
            } catch (Refusal e) {
                throw new CommandException(e.error());
            }
        };
    }

    /** A handler that checks its request, and leaves work that has to wait for other nodes. The reply is {@code OK}. */
    Handler later(BiFunction<Call, ClusterNode, Runnable> handler) {
        return laterWithStatus((call, node) -> {
            Runnable work = handler.apply(call, node);
            return () -> {
                work.run();
                return "OK";
            };
        });
    }

    Handler laterWithStatus(BiFunction<Call, ClusterNode, Supplier<String>> handler) {
        return now((call, node) -> {
            Supplier<String> work = handler.apply(call, node);
            if (!call.canBlock()) {
                throw new Refusal("ERR '" + call.command().name()
                        + "' has to be agreed by the cluster, so it cannot run in a transaction or script");
            }
            CompletableFuture<Consumer<Reply>> reply = new CompletableFuture<>();
            node.errands.execute(() -> reply.complete(outcome(work)));
            call.replyLater(reply);
        });
    }

    private static Consumer<Reply> outcome(Supplier<String> work) {
        try {
            String status = work.get();
            return reply -> reply.status(status);
        } catch (Refusal e) {
            return reply -> reply.error(e.error());
        } catch (RuntimeException e) {
            LOG.error("A CLUSTER command failed", e);
            return reply -> reply.error("ERR command failed: " + e);
        }
    }
}
