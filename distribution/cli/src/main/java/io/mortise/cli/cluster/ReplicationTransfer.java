package io.mortise.cli.cluster;

import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Has each shard of a Mortise cluster follow a shard of the source, with {@code CLUSTER IMPORT}. The servers hold all
 * the state, so the transfer goes on without this program, and a later run takes it up.
 */
final class ReplicationTransfer implements DataTransfer {
    private static final String FOLLOWING = "following";

    private final MigrationSource source;
    private final Cluster target;
    private final List<ShardPair> pairs = new ArrayList<>();

    ReplicationTransfer(MigrationSource source, Cluster target) {
        this.source = source;
        this.target = target;
    }

    @Override
    public void start() {
        requireEveryPrimary();
        boolean fenced = source.isFenced();
        List<NodeClient> free = new ArrayList<>(target.primaries());
        List<NodeClient> unmatched = new ArrayList<>();
        if (free.size() < source.primaries().size()) {
            throw new MigrationException("The source has " + source.primaries().size()
                    + " shards, so the target needs at least that many primaries, not " + free.size() + ".");
        }
        for (NodeClient from : source.primaries()) {
            free.stream()
                    .filter(to -> to.slots().equals(from.slots()))
                    .findFirst()
                    .ifPresentOrElse(
                            to -> {
                                free.remove(to);
                                pairs.add(new ShardPair(from, to));
                            },
                            () -> unmatched.add(from));
        }
        for (NodeClient node : target.primaries()) {
            if (hasOwnKeys(node) && (!fenced || free.contains(node))) {
                throw new MigrationException(node + " has keys. The target must be empty.");
            }
        }
        reassignSlots(unmatched, free);
        pairs.forEach(pair -> pair.start(fenced));
    }

    /** Gives primaries that serve no data the slots of these shards of the source. Any further primary is left without slots. */
    private void reassignSlots(List<NodeClient> shards, List<NodeClient> free) {
        if (shards.isEmpty()) {
            return;
        }
        for (NodeClient node : free) {
            if (isImporting(node)) {
                node.require("CLUSTER", "IMPORT", "ABORT");
            }
            if (!node.slots().isEmpty()) {
                node.require("CLUSTER", "FLUSHSLOTS");
            }
        }
        for (int index = 0; index < shards.size(); index++) {
            free.get(index)
                    .require(
                            "CLUSTER",
                            "ADDSLOTS",
                            shards.get(index).slots().stream().boxed().toList());
            pairs.add(new ShardPair(shards.get(index), free.get(index)));
        }
        target.awaitService();
    }

    @Override
    public boolean advance() {
        pairs.forEach(ShardPair::refresh);
        return pairs.stream().allMatch(ShardPair::isNear);
    }

    @Override
    public List<String> progress() {
        return pairs.stream().map(ShardPair::describe).toList();
    }

    @Override
    public boolean hasEveryWrite() {
        pairs.forEach(ShardPair::refresh);
        return pairs.stream().allMatch(pair -> pair.finished || pair.hasReached(pair.sourceOffset));
    }

    @Override
    public void finish() {
        for (ShardPair pair : pairs) {
            if (!pair.finished) {
                pair.to.require("CLUSTER", "IMPORT", "FINISH", pair.sourceId, pair.sourceOffset);
            }
        }
    }

    @Override
    public void abort() {
        requireEveryPrimary();
        for (NodeClient node : target.primaries()) {
            if (source.hasAnyFence() && hasOwnKeys(node)) {
                throw new MigrationException(
                        node
                                + " already serves, and may have writes that the source lacks. Complete the migration; you can then migrate back.");
            }
        }
        target.primaries().stream()
                .filter(ReplicationTransfer::isImporting)
                .forEach(node -> node.require("CLUSTER", "IMPORT", "ABORT"));
    }

    private void requireEveryPrimary() {
        for (NodeLine line : target.unreachable()) {
            if (line.isPrimary() && !line.slots().isEmpty()) {
                throw new CliException("[ERR] The target's primary " + line.address() + " does not answer");
            }
        }
    }

    private static boolean isImporting(NodeClient node) {
        return !replicationInfo(node).text("import_source").isEmpty();
    }

    private static boolean hasOwnKeys(NodeClient node) {
        return !isImporting(node) && node.keyCount() > 0;
    }

    private static InfoFields replicationInfo(NodeClient node) {
        return InfoFields.parse(node.require("INFO", "replication"));
    }

    /** A primary of the source, and the primary of the target that has the same slots. */
    private static final class ShardPair {
        final NodeClient from;
        final NodeClient to;

        /** Whether an earlier run has let the target's shard serve. */
        boolean finished;

        String sourceId = "";
        long sourceOffset;
        private long earlierSourceOffset;
        private InfoFields imported = new InfoFields(Map.of());

        ShardPair(NodeClient from, NodeClient to) {
            this.from = from;
            this.to = to;
        }

        void start(boolean fenced) {
            finished = fenced && !isImporting(to) && (to.keyCount() > 0 || from.keyCount() == 0);
            if (!finished) {
                // The address that the source's other nodes use, since this program may know the node as localhost.
                ServerAddress.Tcp address = from.self().address().orOnHostOf(from.address());
                to.require("CLUSTER", "IMPORT", "FROM", address.host(), address.port());
            }
        }

        /** Reads the source first, so a target that has reached that offset has every write from before this call. */
        void refresh() {
            if (finished) {
                return;
            }
            InfoFields origin = replicationInfo(from);
            earlierSourceOffset = sourceId.equals(origin.text("master_replid")) ? sourceOffset : Long.MAX_VALUE;
            sourceId = origin.text("master_replid");
            sourceOffset = origin.number("master_repl_offset");
            imported = replicationInfo(to);
            if (imported.text("import_state").equals("stopped")) {
                throw new MigrationException(to + " cannot follow " + from + ": " + imported.text("import_error"));
            }
            if (!imported.text("role").equals("master")
                    || imported.text("import_source").isEmpty()) {
                throw new CliException("[ERR] " + to + " no longer follows " + from);
            }
        }

        boolean hasReached(long offset) {
            return imported.text("import_state").equals(FOLLOWING)
                    && imported.text("import_replid").equals(sourceId)
                    && imported.number("import_offset") >= offset;
        }

        /** Whether the target lags by no more than the time between two looks, and its replicas have the data too. */
        boolean isNear() {
            return finished || (hasReached(earlierSourceOffset) && laggingReplicas() == 0);
        }

        private long laggingReplicas() {
            to.refresh();
            long expected = to.view().stream()
                    .filter(line ->
                            line.primaryId().equals(to.id()) && !line.flags().contains("fail"))
                    .count();
            long inSync = InfoFields.parse(to.require("CLUSTER", "INFO")).number("cluster_in_sync_replicas");
            return Math.max(0, expected - Math.min(inSync, onlineReplicas()));
        }

        private long onlineReplicas() {
            return imported.all().values().stream()
                    .filter(value -> value.contains("state=online"))
                    .count();
        }

        String describe() {
            return from + " -> " + to + ": " + (finished ? "already serves" : state());
        }

        private String state() {
            String state = imported.text("import_state");
            if (state.equals(FOLLOWING)) {
                long replicas = laggingReplicas();
                return to.keyCount() + " keys, " + Math.max(0, sourceOffset - imported.number("import_offset"))
                        + " bytes behind" + (replicas == 0 ? "" : ", waiting for " + replicas + " replica(s)");
            }
            String error = imported.text("import_error");
            return state + ", " + imported.number("import_sync_read_bytes") + " bytes of the snapshot read"
                    + (error.isEmpty() ? "" : " (" + error + ")");
        }
    }
}
