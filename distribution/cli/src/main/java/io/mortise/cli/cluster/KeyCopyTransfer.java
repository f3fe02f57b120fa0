package io.mortise.cli.cluster;

import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.console.CliException;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies a Mortise cluster to a Redis or Valkey cluster, whose nodes cannot follow a server outside it. This program
 * copies every key with {@code DUMP} and {@code RESTORE}, and copies a key again when client tracking says that it has
 * changed. Each copy is the key's whole state at one moment, so neither order nor repetition matters.
 */
final class KeyCopyTransfer implements DataTransfer {
    private static final int KEYS_PER_BATCH = 100;
    private static final String SCAN_START = "0";

    private final MigrationSource source;
    private final Cluster target;
    private final List<ShardCopier> copiers = new ArrayList<>();

    KeyCopyTransfer(MigrationSource source, Cluster target) {
        this.source = source;
        this.target = target;
    }

    @Override
    public void start() {
        // Redis tracks no change to a stream's consumer groups.
        if (!InfoFields.parse(source.primaries().get(0).require("INFO", "server"))
                .isMortise()) {
            throw new MigrationException("One of the two clusters must be a Mortise cluster.");
        }
        if (target.primaries().stream().mapToInt(NodeClient::slotCount).sum() != Slots.COUNT) {
            throw new MigrationException("Not every slot of the target has a primary that answers.");
        }
        for (NodeClient node : target.primaries()) {
            if (node.keyCount() > 0) {
                throw new MigrationException(
                        node
                                + " has keys. The target must be empty: a copy to Redis cannot be taken up again, so flush what an earlier run has left.");
            }
            if (WriteFence.isSet(node)) {
                throw new MigrationException(
                        node
                                + " still refuses writes after an earlier migration. Set min-replicas-to-write back on all its nodes.");
            }
        }
        source.primaries().forEach(node -> copiers.add(new ShardCopier(node, source.connectTo(node))));
        copiers.forEach(ShardCopier::startTracking);
    }

    @Override
    public boolean advance() {
        copiers.forEach(ShardCopier::advance);
        return copiers.stream().allMatch(copier -> copier.cursor == null && copier.pending.size() <= KEYS_PER_BATCH);
    }

    @Override
    public boolean hasWork() {
        return true;
    }

    @Override
    public List<String> progress() {
        return copiers.stream()
                .map(copier -> copier.node + ": " + copier.copies + " copies of " + copier.node.keyCount()
                        + " keys made, " + copier.pending.size() + " changed keys waiting")
                .toList();
    }

    @Override
    public boolean hasEveryWrite() {
        copiers.forEach(ShardCopier::advance);
        return copiers.stream().allMatch(copier -> copier.cursor == null && copier.pending.isEmpty());
    }

    @Override
    public void finish() {
        NodeClient first = source.primaries().get(0);
        if (!first.require("FUNCTION", "LIST").elements().isEmpty()) {
            ByteString libraries = first.require("FUNCTION", "DUMP").bytes();
            target.primaries().forEach(node -> node.require("FUNCTION", "RESTORE", libraries, "FLUSH"));
        }
    }

    @Override
    public void abort() {
        if (source.hasAnyFence() && target.primaries().stream().anyMatch(node -> node.keyCount() > 0)) {
            throw new MigrationException(
                    "The cut-over has begun, and the target may have writes that the source lacks. Flush the target to give those up, and abort again.");
        }
    }

    @Override
    public void close() {
        copiers.forEach(copier -> copier.tracking.close());
    }

    /** Copies the keys of one primary of the source. */
    private final class ShardCopier {
        final NodeClient node;

        /** A RESP3 connection that gets the name of every key that changes. */
        final RespClient tracking;

        final Set<ByteString> pending = new LinkedHashSet<>();

        /** The cursor of the scan for all keys, or null once that has ended. */
        @Nullable
        String cursor = SCAN_START;

        long copies;

        ShardCopier(NodeClient node, RespClient tracking) {
            this.node = node;
            this.tracking = tracking;
        }

        void startTracking() {
            callOnTracking("HELLO", 3);
            callOnTracking("CLIENT", "TRACKING", "ON", "BCAST");
        }

        void advance() {
            // An invalidation arrives before the reply to any later command.
            callOnTracking("PING");
            if (cursor != null) {
                List<Reply> page =
                        node.require("SCAN", cursor, "COUNT", KEYS_PER_BATCH).elements();
                cursor = page.get(0).text().equals(SCAN_START)
                        ? null
                        : page.get(0).text();
                copy(page.get(1).leaves());
            }
            List<ByteString> batch =
                    pending.stream().limit(10L * KEYS_PER_BATCH).toList();
            batch.forEach(pending::remove);
            for (int first = 0; first < batch.size(); first += KEYS_PER_BATCH) {
                copy(batch.subList(first, Math.min(batch.size(), first + KEYS_PER_BATCH)));
            }
        }

        private void callOnTracking(Object... words) {
            try {
                Reply reply = tracking.call(words);
                for (;
                        reply instanceof Reply.Aggregate push && push.kind() == Reply.Aggregate.Kind.PUSH;
                        reply = tracking.read()) {
                    Reply keys = push.elements().get(1);
                    if (keys instanceof Reply.Absent) {
                        throw new MigrationException(
                                node + " was flushed during the copy. Flush the target, and start again.");
                    }
                    pending.addAll(keys.leaves());
                }
                node.accepted(reply);
            } catch (UncheckedIOException e) {
                throw new CliException("[ERR] Lost the connection to " + node, e);
            }
        }

        /** A key that changes between these requests is reported by the tracking, and copied again. */
        private void copy(List<ByteString> keys) {
            Iterator<Reply> replies = node.pipeline(keys.stream()
                            .flatMap(key -> Stream.of(
                                    Request.of("CLUSTER", "KEYSLOT", key),
                                    Request.of("PEXPIRETIME", key),
                                    Request.of("DUMP", key)))
                            .toList())
                    .iterator();
            Map<NodeClient, List<Request>> writes = new HashMap<>();
            for (ByteString key : keys) {
                int slot = (int) node.accepted(replies.next()).integer();
                long expiresAt = Math.max(0, node.accepted(replies.next()).integer());
                Reply payload = node.accepted(replies.next());
                writes.computeIfAbsent(ownerOf(slot), owner -> new ArrayList<>())
                        .add(
                                payload instanceof Reply.Absent
                                        ? Request.of("DEL", key)
                                        : Request.of("RESTORE", key, expiresAt, payload.bytes(), "REPLACE", "ABSTTL"));
            }
            writes.forEach(this::write);
            copies += keys.size();
        }

        private void write(NodeClient owner, List<Request> requests) {
            List<Reply> replies = owner.pipeline(requests);
            for (int index = 0; index < replies.size(); index++) {
                if (replies.get(index).isError()) {
                    throw new MigrationException(
                            owner + " refuses the key " + requests.get(index).argument(1) + ": "
                                    + replies.get(index).text());
                }
            }
        }

        private NodeClient ownerOf(int slot) {
            return target.nodes().stream()
                    .filter(owner -> owner.slots().get(slot))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
