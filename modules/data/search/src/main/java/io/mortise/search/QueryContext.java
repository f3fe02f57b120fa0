package io.mortise.search;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.search.match.Search;
import io.mortise.search.match.ShardScope;
import io.mortise.search.query.Query;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.query.QueryParser;
import io.mortise.search.text.ArgumentReader;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link IndexQuery} is parsed from and runs on. It is valid as long as the call is.
 *
 * @param request the client's request. On a shard, the call is another node's request that contains it.
 * @param scope null unless a shard answers another node
 */
record QueryContext(
        Call call,
        Arguments request,
        Catalog catalog,
        LiveIndex index,
        QueryOptions options,
        @Nullable ShardScope scope) {

    /** The arguments after the query's text. */
    ArgumentReader optionReader() {
        return SearchFamily.reader(request, 3);
    }

    /** Call it after the options have been read. */
    Query parseQuery() {
        return QueryParser.parse(SearchFamily.text(request, 2), options);
    }

    Search newSearch(Query query) {
        return new Search(call, index.contents(), query, options, index.synonyms()::of, scope);
    }
}
