package io.mortise.cluster;

import static io.mortise.cluster.Desk.query;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.Tip;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The subcommands that tell of the cluster, in Redis's forms. */
final class Describing {

    private final Desk desk;

    Describing(Desk desk) {
        this.desk = desk;
    }

    List<Command> commands() {
        return Stream.of(overviews(), details()).flatMap(List::stream).toList();
    }

    private List<Command> overviews() {
        return List.of(
                overview("INFO", "Tells the cluster's state, as this node sees it.")
                        .handler(showing(Picture::info)),
                overview("NODES", "Lists the nodes, a line for each.").handler(showing(Picture::nodes)),
                overview("SLOTS", "Lists the ranges of slots, with the nodes that serve each.")
                        .flags(Flag.LOADING)
                        .handler(showing(Picture::slots)),
                overview("SHARDS", "Lists the shards, with their slots and nodes.")
                        .flags(Flag.LOADING)
                        .handler(showing(Picture::shards)),
                overview("LINKS", "Lists the nodes that this one is in touch with.")
                        .handler(showing(Picture::links)),
                overview("MYSHARDID", "Returns the id of this node's shard.")
                        .handler(desk.now((call, node) ->
                                call.reply().bulk(node.view().me().shard()))),
                query("MYID", "")
                        .summary("Returns this node's id.")
                        .arity(2)
                        .handler(desk.now((call, node) -> call.reply().bulk(node.id()))));
    }

    private List<Command> details() {
        return List.of(
                detail("REPLICAS", "Lists a primary's replicas.", Picture::replicas),
                detail("SLAVES", "The older name of CLUSTER REPLICAS.", Picture::replicas),
                detail(
                        "COUNT-FAILURE-REPORTS",
                        "Returns 1 if the cluster holds a node to have failed.",
                        Picture::reports));
    }

    private static Command.Builder overview(String name, String summary) {
        return query(name, "").summary(summary).arity(2).tips(Tip.NONDETERMINISTIC);
    }

    private Command detail(String name, String summary, BiConsumer<Picture, String> part) {
        return query(name, "node-id")
                .summary(summary)
                .arity(3)
                .flags(Flag.ADMIN)
                .tips(Tip.NONDETERMINISTIC)
                .handler(desk.now((call, node) ->
                        part.accept(node.replies(call), call.bytes(2).toString())));
    }

    private Handler showing(Consumer<Picture> part) {
        return desk.now((call, node) -> part.accept(node.replies(call)));
    }
}
