package io.mortise.cli.cluster;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import java.util.List;
import java.util.stream.Stream;

/**
 * Moves a slot while clients use it. The order of the steps keeps every key reachable: the target is set to importing
 * before the source sends any key, and the target owns the slot before the source redirects to it. If the move is
 * interrupted, the slot stays open and is still served, and {@code fix} finishes the move.
 */
record SlotMover(Cluster cluster, ClusterOptions options) {
    /** Moves a slot, and reports each batch of keys. */
    void move(int slot, NodeClient source, NodeClient target, Runnable onBatch) {
        target.require("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id());
        source.require("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id());
        moveKeys(slot, source, target, onBatch);
        target.require("CLUSTER", "SETSLOT", slot, "NODE", target.id());
        Stream.concat(Stream.of(source), cluster.primaries().stream())
                .distinct()
                .filter(node -> !node.equals(target))
                // A primary that gives up its last slot may turn into a replica.
                .forEach(node ->
                        node.requireUnless("only with masters", "CLUSTER", "SETSLOT", slot, "NODE", target.id()));
    }

    void moveKeys(int slot, NodeClient source, NodeClient target, Runnable onBatch) {
        // The source makes the connection, and may know the target by another address than this program does.
        ServerAddress.Tcp address =
                source.viewOf(target.id()).map(NodeLine::address).orElse(target.address());
        for (List<ByteString> keys = batch(slot, source); !keys.isEmpty(); keys = batch(slot, source)) {
            List<String> replace = options.replace ? List.of("REPLACE") : List.of();
            Reply reply = source.call(
                    "MIGRATE",
                    address.host(),
                    address.port(),
                    "",
                    0,
                    options.timeoutMillis,
                    replace,
                    cluster.migrateLogin(),
                    "KEYS",
                    keys);
            if (reply.isError()) {
                throw new CliException(
                        "\n[ERR] Moving slot " + slot + " from " + source + " to " + target + " failed: " + reply.text()
                                + (reply.text().contains("BUSYKEY")
                                        ? "\nBoth nodes have a key of that name. --cluster fix --cluster-replace keeps the one from "
                                                + source + "."
                                        : "\nThe slot stays open; --cluster fix finishes the move."));
            }
            onBatch.run();
        }
    }

    private List<ByteString> batch(int slot, NodeClient source) {
        return source.require("CLUSTER", "GETKEYSINSLOT", slot, options.keysAtOnce)
                .leaves();
    }
}
