package io.mortise.search;

import static io.mortise.search.SearchFamily.defining;
import static io.mortise.search.SearchFamily.describing;
import static io.mortise.search.SearchFamily.querying;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.search.ShardRequest.Outcome;
import io.mortise.search.match.ShardScope;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.text.ArgumentReader;
import java.util.List;
import java.util.function.BiConsumer;

/** {@code FT._SHARD}, which the nodes of a cluster send to each other. */
final class ShardCommands {

    private static final String VERSION = "version:integer";

    private final Catalog catalog;
    private final ClusterDefinitions definitions;

    ShardCommands(Catalog catalog, ClusterDefinitions definitions) {
        this.catalog = catalog;
        this.definitions = definitions;
    }

    List<Command> commands() {
        String querySyntax = VERSION + " " + ShardRequest.SYNTAX;
        return List.of(
                querying("FT._SHARD QUERY", querySyntax, -11, "Returns this shard's part of another node's query.")
                        .flags(Flag.ADMIN)
                        .handler(call -> answer(call, false)),
                defining(
                                "FT._SHARD DELETE",
                                querySyntax,
                                -11,
                                "Deletes this shard's keys of an index, for another node.")
                        .flags(Flag.ADMIN)
                        .handler(call -> answer(call, true)),
                describing(
                                "FT._SHARD DIGEST",
                                VERSION,
                                3,
                                "Returns a digest of this shard's definitions to another node.")
                        .flags(Flag.ADMIN)
                        .handler(inCluster((call, reader) -> call.reply().bulk(catalog.digest()))),
                describing("FT._SHARD DEFINITIONS", VERSION, 3, "Returns this shard's definitions to another node.")
                        .flags(Flag.ADMIN)
                        .handler(inCluster(
                                (call, reader) -> write(call, catalog.stamped().encode()))),
                defining(
                                "FT._SHARD MERGE",
                                VERSION + " [<name stamp:integer value>...]",
                                -3,
                                "Takes those of another node's definitions that are newer than this shard's.")
                        .flags(Flag.ADMIN)
                        .handler(inCluster((call, reader) -> {
                            catalog.merge(call, StampedEntries.decode(reader.rest()));
                            call.reply().bulk(catalog.digest());
                        })),
                defining(
                                "FT._SHARD DEFINE",
                                VERSION + " argument...",
                                -4,
                                "Runs a command that changes a definition, for another node.")
                        .flags(Flag.ADMIN)
                        .handler(inCluster((call, reader) -> definitions.apply(call, reader.rest()))));
    }

    private void answer(Call call, boolean deletes) {
        ShardRequest asked = ShardRequest.decode(call);
        QueryKind kind = asked.kind();
        ShardScope scope = new ShardScope(call.server().shards(), asked.slots(), asked.patterns());
        if (deletes != (kind == QueryKind.DELETE)
                || asked.request().size() < (deletes || kind == QueryKind.INFO ? 2 : 3)) {
            throw CommandException.syntax();
        }
        if (!call.server().users().mayReadAnyKey(call)) {
            throw new CommandException(
                    "NOPERM The user of masteruser needs permission to read all keys, to search in a cluster");
        }
        if (!asked.digest().equals(catalog.digest())) {
            write(call, List.of(Bytes.of(Outcome.OTHER_DEFINITIONS.name())));
            return;
        }
        Arguments request = Arguments.of(asked.request());
        LiveIndex index = catalog.index(call, SearchFamily.text(request, 1), kind::unknownIndexError);
        if (kind.needsCompleteIndex() && !index.isReady()) {
            write(
                    call,
                    List.of(Bytes.of(Outcome.BUILDING.name()), index.notReady().reply()));
            return;
        }
        QueryOptions options = new QueryOptions(index.schema(), asked.dialect(), asked.timeoutMillis());
        IndexQuery query = kind.parse(new QueryContext(call, request, catalog, index, options, scope));
        List<?> part = query.part();
        while (scope.hasLostKey()) {
            part = query.part();
        }
        write(
                call,
                List.of(
                        Bytes.of(Outcome.PART.name()),
                        Bytes.wrap(scope.slots().toByteArray()),
                        PartCodec.encode(part)));
    }

    private static Handler inCluster(BiConsumer<Call, ArgumentReader> handler) {
        return call -> {
            if (!call.server().isClustered()) {
                throw new CommandException("ERR This instance has cluster support disabled");
            }
            handler.accept(call, ShardRequest.open(call));
        };
    }

    private static void write(Call call, List<Bytes> strings) {
        call.reply().array(strings.size());
        strings.forEach(call.reply()::bulk);
    }
}
