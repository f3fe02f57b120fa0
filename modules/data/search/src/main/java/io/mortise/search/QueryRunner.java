package io.mortise.search;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Handler;

/** Runs a client's {@link IndexQuery}: here if this server has all keys, and otherwise on every shard. */
final class QueryRunner {

    private final Catalog catalog;
    private final SearchSettings settings;
    private final ClusterDefinitions definitions;

    QueryRunner(Catalog catalog, SearchSettings settings, ClusterDefinitions definitions) {
        this.catalog = catalog;
        this.settings = settings;
        this.definitions = definitions;
    }

    Handler handler(QueryKind kind) {
        return call -> {
            if (ClusterDefinitions.hasAllKeys(call.server())) {
                runHere(call, kind);
            } else {
                runOnShards(call, kind, (again, query, parts) -> query.combine(parts, again.reply()));
            }
        };
    }

    QueryContext context(Call call, QueryKind kind) {
        LiveIndex index = catalog.index(call, SearchFamily.text(call, 1), kind::unknownIndexError);
        return new QueryContext(call, call, catalog, index, settings.newOptions(index.schema()), null);
    }

    void runOnShards(Call call, QueryKind kind, ClusterQuery.Completion completion) {
        ClusterDefinitions.requireCanWait(call);
        long timeoutMillis;
        try {
            timeoutMillis = timeoutOf(call, kind);
        } catch (CommandException perhapsOutOfDate) {
            // The request may name an index or a field that only other shards know yet.
            definitions.whenSynchronized(
                    call,
                    new Deadline(settings.timeoutMillis()),
                    again -> gather(again, kind, timeoutOf(again, kind), completion));
            return;
        }
        gather(call, kind, timeoutMillis, completion);
    }

    private void runHere(Call call, QueryKind kind) {
        QueryContext context = context(call, kind);
        IndexQuery query = kind.parse(context);
        if (!kind.needsCompleteIndex()
                || context.index().isReadyOrWait(call, context.options().timeoutMillis())) {
            query.answer(call.reply());
            if (!ClusterDefinitions.hasAllKeys(call.server())) {
                throw new CommandException("TRYAGAIN The cluster has changed during the query");
            }
        }
    }

    private long timeoutOf(Call call, QueryKind kind) {
        QueryContext context = context(call, kind);
        IndexQuery unused = kind.parse(context);
        return context.options().timeoutMillis();
    }

    private void gather(Call call, QueryKind kind, long timeoutMillis, ClusterQuery.Completion completion) {
        new ClusterQuery(
                        kind,
                        again -> context(again, kind),
                        definitions,
                        settings.dialect(),
                        new Deadline(timeoutMillis),
                        completion)
                .proceed(call);
    }
}
