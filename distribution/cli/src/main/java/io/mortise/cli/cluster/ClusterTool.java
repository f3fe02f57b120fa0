package io.mortise.cli.cluster;

import static java.util.stream.Collectors.joining;

import io.mortise.cli.connection.Endpoint;
import io.mortise.cli.connection.Target;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.Failure;
import io.mortise.cli.console.RawFormat;
import io.mortise.client.Bytes;
import io.mortise.client.Reply;
import java.util.List;
import java.util.Locale;

/** Reads a verb's arguments, and runs it. */
public final class ClusterTool {
    private static final String USAGE = """
            Usage: mortise-cli [options] --cluster <verb> <arguments> [verb's options]

            create <host:port> ...                  Joins empty nodes, and deals out the slots.
              --cluster-replicas <n>                  Replicas for each primary (default: 0).
            check <host:port>                       Ends with status 1 unless the cluster is sound.
              --cluster-search-multiple-owners        Also look for keys on the wrong node.
            info <host:port>                        Lists each primary's keys, slots and replicas.
            fix <host:port>                         Finishes broken moves, and covers all slots.
              --cluster-search-multiple-owners        Also bring stray keys to their slot's owner.
              --cluster-fix-with-unreachable-masters  Give away the slots of primaries that are down.
            add-node <new host:port> <host:port>    Adds an empty node, as a primary with no slots.
              --cluster-slave                         As a replica of the primary with the fewest,
              --cluster-master-id <id>                or of this one.
            del-node <host:port> <id>               Removes a node that has no slots.
            reshard <host:port>                     Moves slots to a primary. Asks what is not given.
              --cluster-from <id,...|all>  --cluster-to <id>  --cluster-slots <n>
            rebalance <host:port>                   Evens out the slots.
              --cluster-weight <id>=<weight> ...      The default is 1; 0 empties a node.
              --cluster-use-empty-masters             Include the primaries that have no slots.
              --cluster-threshold <percent>           Do nothing if all are this near (default: 2).
              --cluster-simulate                      Only print the plan.
            call <host:port> <command> ...          Runs a command on every node.
              --cluster-only-masters  --cluster-only-replicas

            For reshard, rebalance and fix:
              --cluster-pipeline <keys>               Keys in each MIGRATE (default: 10).
              --cluster-timeout <milliseconds>        Its timeout (default: 60000).
              --cluster-replace                       Overwrite a key that the target has too.
            For all:
              --cluster-yes                           Agree to the plan without being asked.

            <host:port> is any node of the cluster. The options for passwords and TLS apply to every node.
            """;

    private final Target target;
    private final ClusterOptions options;
    private final Progress progress;

    public ClusterTool(Target target, ClusterOptions options, Console console) {
        this.target = target;
        this.options = options;
        progress = new Progress(
                console, options.yes || "1".equals(console.environment().get("REDISCLI_CLUSTER_YES")));
    }

    /** Returns whether the verb succeeded, and for {@code check}, whether the cluster is sound. */
    public boolean run(String verb, List<Bytes> arguments) {
        if (options.keysAtOnce < 1 || options.timeoutMillis < 1) {
            throw new Failure("[ERR] --cluster-pipeline and --cluster-timeout must be above 0.");
        }
        try (Cluster cluster = new Cluster(target, options, progress)) {
            List<String> words = arguments.stream().map(Bytes::text).toList();
            Membership membership = new Membership(cluster, options, progress);
            switch (verb.toLowerCase(Locale.ROOT)) {
                case "create" -> {
                    expect(!words.isEmpty());
                    return new Creation(cluster, progress)
                            .run(words.stream().map(Endpoint.Tcp::parse).toList(), options.replicas);
                }
                case "check" -> {
                    return check(new Inspection(load(cluster, words), progress));
                }
                case "fix" -> {
                    return new Repair(load(cluster, words), options, progress).run();
                }
                case "call" -> {
                    expect(words.size() > 1);
                    return call(load(cluster, words.subList(0, 1)), arguments.subList(1, arguments.size()));
                }
                case "info" -> new Inspection(load(cluster, words), progress).summarize();
                case "reshard" -> new Resharding(load(cluster, words), options, progress).run();
                case "rebalance" -> new Rebalancing(load(cluster, words), options, progress).run();
                case "add-node" -> {
                    expect(words.size() == 2);
                    membership.add(Endpoint.Tcp.parse(words.get(0)), Endpoint.Tcp.parse(words.get(1)));
                }
                case "del-node" -> {
                    expect(words.size() == 2);
                    membership.delete(Endpoint.Tcp.parse(words.get(0)), words.get(1));
                }
                case "help" -> progress.mark(USAGE);
                default -> throw new Failure("Unknown --cluster verb '" + verb + "'. See mortise-cli --cluster help.");
            }
            return true;
        }
    }

    /** The address is {@code host:port}, or the two as separate words. */
    private static Cluster load(Cluster cluster, List<String> address) {
        expect(address.size() == 1 || address.size() == 2);
        cluster.load(Endpoint.Tcp.parse(String.join(":", address)));
        return cluster;
    }

    private static void expect(boolean rightArguments) {
        if (!rightArguments) {
            throw new Failure("[ERR] Wrong number of arguments. See mortise-cli --cluster help.");
        }
    }

    private boolean check(Inspection inspection) {
        inspection.summarize();
        boolean sound = inspection.check(true);
        return options.searchMultipleOwners ? inspection.checkOwners() && sound : sound;
    }

    private boolean call(Cluster cluster, List<Bytes> command) {
        progress.step("Calling " + command.stream().map(Bytes::escaped).collect(joining(" ")));
        boolean allWell = cluster.unreachable().isEmpty();
        for (Node node : cluster.nodes()) {
            if (!(node.self().isPrimary() ? options.onlyReplicas : options.onlyPrimaries)) {
                Reply reply = node.send(command);
                allWell &= !reply.isError();
                progress.mark(node + ": ");
                new RawFormat("\n", reply.isError() ? "" : "\n")
                        .print(reply, progress.console().out());
            }
        }
        return allWell;
    }
}
