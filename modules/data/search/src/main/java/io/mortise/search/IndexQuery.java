package io.mortise.search;

import io.mortise.api.command.Reply;
import java.util.List;

/**
 * A parsed request that reads the documents of an index. A server that has all keys calls {@link #answer}. In a cluster, each
 * shard parses the request and calls {@link #part}, and the client's node calls {@link #combine}.
 */
interface IndexQuery {

    default void answer(Reply reply) {
        combine(List.of(part()), reply);
    }

    /** Returns what this shard adds to the reply, as values of {@link PartCodec}. */
    List<?> part();

    /** Writes the reply from the shards' parts, which cover each key once. */
    void combine(List<List<?>> parts, Reply reply);
}
