package io.mortise.cluster;

import static io.mortise.cluster.ClusterCommandSupport.readCommand;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import java.util.List;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The {@code CLUSTER} subcommands that describe the cluster. */
final class TopologyCommands {

    private final ClusterCommandSupport support;

    TopologyCommands(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return Stream.of(overviews(), details()).flatMap(List::stream).toList();
    }

    private List<Command> overviews() {
        return List.of(
                overview("INFO", "Tells the cluster's state, as this node sees it.")
                        .handler(replying(ClusterReplies::info)),
                overview("NODES", "Lists the nodes, a line for each.").handler(replying(ClusterReplies::nodes)),
                overview("SLOTS", "Lists the ranges of slots, with the nodes that serve each.")
                        .flags(Flag.LOADING)
                        .handler(replying(ClusterReplies::slots)),
                overview("SHARDS", "Lists the shards, with their slots and nodes.")
                        .flags(Flag.LOADING)
                        .handler(replying(ClusterReplies::shards)),
                overview("LINKS", "Lists the nodes that this one is in touch with.")
                        .handler(replying(ClusterReplies::links)),
                overview("ZONES", "Asks every node for its availability zone.")
                        .flags(Flag.NO_SCRIPT)
                        .handler(support.immediate(TopologyCommands::zones)),
                overview("MYSHARDID", "Returns the id of this node's shard.")
                        .handler(support.immediate((call, node) ->
                                call.reply().bulk(node.view().me().shard()))),
                readCommand("MYID", "")
                        .summary("Returns this node's id.")
                        .arity(2)
                        .handler(support.immediate((call, node) -> call.reply().bulk(node.id()))));
    }

    private List<Command> details() {
        return List.of(
                detail("REPLICAS", "Lists a primary's replicas.", ClusterReplies::replicas),
                detail("SLAVES", "The older name of CLUSTER REPLICAS.", ClusterReplies::replicas),
                detail(
                        "COUNT-FAILURE-REPORTS",
                        "Returns 1 if the cluster holds a node to have failed.",
                        ClusterReplies::failureReports));
    }

    private static void zones(Call call, ClusterNode node) {
        if (!call.canBlock()) {
            throw new CommandException("ERR Command not allowed inside a transaction");
        }
        call.replyLater(node.member.zones().<Consumer<Reply>>thenApply(zones -> reply -> {
            reply.map(zones.size());
            new TreeMap<>(zones).forEach((id, zone) -> {
                reply.bulk(id);
                reply.bulk(zone);
            });
        }));
    }

    private static Command.Builder overview(String name, String summary) {
        return readCommand(name, "").summary(summary).arity(2).tips(Tip.NONDETERMINISTIC);
    }

    private Command detail(String name, String summary, BiConsumer<ClusterReplies, String> part) {
        return readCommand(name, "node-id")
                .summary(summary)
                .arity(3)
                .flags(Flag.ADMIN)
                .tips(Tip.NONDETERMINISTIC)
                .handler(support.immediate((call, node) ->
                        part.accept(node.replies(call), call.bytes(2).toString())));
    }

    private Handler replying(Consumer<ClusterReplies> part) {
        return support.immediate((call, node) -> part.accept(node.replies(call)));
    }
}
