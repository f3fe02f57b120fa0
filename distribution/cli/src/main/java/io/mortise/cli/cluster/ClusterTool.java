package io.mortise.cli.cluster;

import static java.util.stream.Collectors.joining;

import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.RawFormat;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import java.util.List;
import java.util.Locale;

/** Reads a subcommand's arguments, and runs it. */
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
            migrate <host:port>                     Moves another cluster's data here, while it is in use.
              --cluster-from <host:port>              A node of that cluster.
              --cluster-follow-only                   End once the target follows, without a cut-over.
              --cluster-pause <milliseconds>          The longest pause of writes (default: 2000).
              --cluster-shutdown                      Stop the source's nodes at the cut-over.
              --cluster-abort                         Give up: empty the target, let the source take writes.
              --cluster-timeout <milliseconds>        How long to wait for a failed node (default: 60000).

            For reshard, rebalance and fix:
              --cluster-pipeline <keys>               Keys in each MIGRATE (default: 10).
              --cluster-timeout <milliseconds>        Its timeout (default: 60000).
              --cluster-replace                       Overwrite a key that the target has too.
            For all:
              --cluster-yes                           Agree to the plan without being asked.

            <host:port> is any node of the cluster. The options for passwords and TLS apply to every node.
            """;

    private final ConnectionSpec target;
    private final ClusterOptions options;
    private final ClusterOutput output;

    public ClusterTool(ConnectionSpec target, ClusterOptions options, Console console) {
        this.target = target;
        this.options = options;
        output = new ClusterOutput(
                console, options.yes || "1".equals(console.environment().get("REDISCLI_CLUSTER_YES")));
    }

    /** Returns whether the subcommand succeeded, and for {@code check}, whether the cluster is healthy. */
    public boolean run(String subcommand, List<ByteString> arguments) {
        if (options.keysAtOnce < 1 || options.timeoutMillis < 1) {
            throw new CliException("[ERR] --cluster-pipeline and --cluster-timeout must be above 0.");
        }
        try (Cluster cluster = new Cluster(target, options, output)) {
            List<String> words = arguments.stream().map(ByteString::text).toList();
            NodeCommands membership = new NodeCommands(cluster, options, output);
            switch (subcommand.toLowerCase(Locale.ROOT)) {
                case "create" -> {
                    expect(!words.isEmpty());
                    return new CreateCommand(cluster, output)
                            .run(words.stream().map(ServerAddress.Tcp::parse).toList(), options.replicas);
                }
                case "check" -> {
                    return check(new CheckCommands(load(cluster, words), output));
                }
                case "fix" -> {
                    return new FixCommand(load(cluster, words), options, output).run();
                }
                case "call" -> {
                    expect(words.size() > 1);
                    return call(load(cluster, words.subList(0, 1)), arguments.subList(1, arguments.size()));
                }
                case "info" -> new CheckCommands(load(cluster, words), output).summarize();
                case "reshard" -> new ReshardCommand(load(cluster, words), options, output).run();
                case "rebalance" -> new RebalanceCommand(load(cluster, words), options, output).run();
                case "add-node" -> {
                    expect(words.size() == 2);
                    membership.add(ServerAddress.Tcp.parse(words.get(0)), ServerAddress.Tcp.parse(words.get(1)));
                }
                case "del-node" -> {
                    expect(words.size() == 2);
                    membership.delete(ServerAddress.Tcp.parse(words.get(0)), words.get(1));
                }
                case "migrate" -> {
                    expect(words.size() == 1);
                    new ClusterMigration(target, options, output).run(ServerAddress.Tcp.parse(words.get(0)));
                }
                case "help" -> output.mark(USAGE);
                default ->
                    throw new CliException(
                            "Unknown --cluster verb '" + subcommand + "'. See mortise-cli --cluster help.");
            }
            return true;
        }
    }

    /** The address is {@code host:port}, or the two as separate words. */
    private static Cluster load(Cluster cluster, List<String> address) {
        expect(address.size() == 1 || address.size() == 2);
        cluster.load(ServerAddress.Tcp.parse(String.join(":", address)));
        return cluster;
    }

    private static void expect(boolean rightArguments) {
        if (!rightArguments) {
            throw new CliException("[ERR] Wrong number of arguments. See mortise-cli --cluster help.");
        }
    }

    private boolean check(CheckCommands checks) {
        checks.summarize();
        boolean healthy = checks.check(true);
        new SpreadCheck(checks.cluster(), output).run();
        return options.searchMultipleOwners ? checks.checkOwners() && healthy : healthy;
    }

    private boolean call(Cluster cluster, List<ByteString> command) {
        output.step("Calling " + command.stream().map(ByteString::escaped).collect(joining(" ")));
        boolean allSucceeded = cluster.unreachable().isEmpty();
        for (NodeClient node : cluster.nodes()) {
            if (!(node.self().isPrimary() ? options.onlyReplicas : options.onlyPrimaries)) {
                Reply reply = node.send(command);
                allSucceeded &= !reply.isError();
                output.mark(node + ": ");
                new RawFormat("\n", reply.isError() ? "" : "\n")
                        .print(reply, output.console().out());
            }
        }
        return allSucceeded;
    }
}
