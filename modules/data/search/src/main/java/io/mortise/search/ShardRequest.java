package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.CommandException;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.text.ArgumentReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Asks a shard for its part of a client's request. The reply is an {@link Outcome} and its values.
 *
 * @param digest that of the definitions with which the client's node has parsed the request
 * @param dialect the default of the client's node
 * @param patterns the keys that the client's user may use
 */
record ShardRequest(
        QueryKind kind,
        Bytes digest,
        BitSet slots,
        int dialect,
        long timeoutMillis,
        List<Bytes> patterns,
        List<Bytes> request) {

    static final String SYNTAX =
            "kind digest slots dialect:integer timeout:integer count:integer [pattern...] command index [argument...]";

    /** The format of all subcommands of {@code FT._SHARD}, and of their replies. It is the first argument of each. */
    private static final int VERSION = 1;

    enum Outcome {
        /** The slots that the shard answers for follow, and then its part. */
        PART,
        /** The shard has other definitions. */
        OTHER_DEFINITIONS,
        /** The shard is building the index. The error for a client that cannot wait follows. */
        BUILDING
    }

    /** Returns a request of {@code FT._SHARD}. */
    static List<Bytes> of(String subcommand, List<Bytes> arguments) {
        List<Bytes> request = new ArrayList<>(List.of(Bytes.of("FT._SHARD"), Bytes.of(subcommand), Bytes.of(VERSION)));
        request.addAll(arguments);
        return request;
    }

    /** Returns the arguments that were given to {@link #of}. */
    static ArgumentReader open(Arguments request) {
        if (!request.bytes(2).equals(Bytes.of(VERSION))) {
            throw new CommandException(
                    "ERR the nodes have versions of the bundle mortise-search that do not work together");
        }
        return SearchFamily.reader(request, 3);
    }

    static ShardRequest decode(Arguments request) {
        ArgumentReader reader = open(request);
        String name = reader.keyword();
        return new ShardRequest(
                Arrays.stream(QueryKind.values())
                        .filter(kind -> kind.name().equals(name))
                        .findAny()
                        .orElseThrow(reader::unknown),
                reader.bytes(),
                BitSet.valueOf(reader.bytes().toArray()),
                reader.integer(1, QueryOptions.MAX_DIALECT),
                reader.count(),
                reader.group().rest(),
                reader.rest());
    }

    List<Bytes> encode() {
        List<Bytes> arguments = new ArrayList<>(List.of(
                Bytes.of(kind.name()),
                digest,
                Bytes.wrap(slots.toByteArray()),
                Bytes.of(dialect),
                Bytes.of(timeoutMillis),
                Bytes.of(patterns.size())));
        arguments.addAll(patterns);
        arguments.addAll(request);
        return of(kind == QueryKind.DELETE ? "DELETE" : "QUERY", arguments);
    }
}
