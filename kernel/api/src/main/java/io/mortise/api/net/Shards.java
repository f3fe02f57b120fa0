package io.mortise.api.net;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The shards of a cluster, for a command that needs the keys of all of them. Thread-safe.
 *
 * <p>Slots move and primaries change while such a command runs. To see each key once, ask each primary for its slots. Have it
 * answer only for those that are {@linkplain #servedSlots served} both before and after it has read the keys. Then ask again for
 * the slots that are left.
 */
public interface Shards {

    /**
     * Returns the node ID of each shard's primary with the shard's slots, as far as this node knows. A failed primary without slots
     * is left out. The caller may change the result.
     *
     * @throws CommandException while the cluster is down
     */
    Map<String, BitSet> primaries();

    /**
     * Returns the slots of which this node is the primary and has every key. A slot that is moving is not among them. The caller may
     * change the result.
     */
    BitSet servedSlots();

    /**
     * Sends a request to a node, which may be this one. Wait for the result with {@link io.mortise.api.command.Call#await}.
     *
     * <p>The request runs as the user with which the nodes log in to each other, so check the client's rights first. It must not
     * wait for further requests between nodes, since they share a few connections. If a connection that was idle turns out to be
     * closed, the request is sent again on a new one.
     *
     * @return the strings and numbers of the reply, in order. It fails with a {@link CommandException} if the reply is an error, or
     *     if the node cannot be reached or counts as failed. To give the request up, complete the future, as {@link
     *     CompletableFuture#orTimeout} does.
     */
    CompletableFuture<List<Bytes>> send(String node, List<Bytes> request);
}
