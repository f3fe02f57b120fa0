package io.mortise.search;

import static io.mortise.search.SearchFamily.describing;
import static io.mortise.search.SearchFamily.querying;
import static io.mortise.search.SearchFamily.text;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.search.query.Explanation;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.query.QueryParser;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.List;

/** The commands that query an index. */
final class QueryCommands {

    private static final String SHARED_SYNTAX =
            " [VERBATIM] [SCORER scorer] [TIMEOUT milliseconds:integer] [PARAMS count:integer <name value>...] [DIALECT dialect:integer]";

    private final Catalog catalog;
    private final SearchSettings settings;
    private final ClusterDefinitions definitions;
    private final QueryRunner queries;

    QueryCommands(Catalog catalog, SearchSettings settings, ClusterDefinitions definitions, QueryRunner queries) {
        this.catalog = catalog;
        this.settings = settings;
        this.definitions = definitions;
        this.queries = queries;
    }

    List<Command> commands() {
        return List.of(
                querying(
                                "FT.SEARCH",
                                "index query [NOCONTENT] [WITHSCORES] [WITHSORTKEYS] [INKEYS count:integer name...] [INFIELDS count:integer field...]"
                                        + " [RETURN count:integer <field [AS alias]>...] [HIGHLIGHT [FIELDS count:integer field...] [TAGS open close]]"
                                        + " [SLOP slop:integer] [INORDER] [SORTBY field [ASC | DESC]] [LIMIT offset:integer count:integer]"
                                        + SHARED_SYNTAX,
                                -3,
                                "Returns the documents that match a query.")
                        .handler(queries.handler(QueryKind.SEARCH)),
                querying(
                                "FT.AGGREGATE",
                                "index query [LOAD count:integer field...] [APPLY expression AS name] [FILTER expression]"
                                        + " [GROUPBY count:integer property... [REDUCE function count:integer argument... [AS name]]...]"
                                        + " [SORTBY count:integer <property [ASC | DESC]>... [MAX count:integer]] [LIMIT offset:integer count:integer]"
                                        + " [WITHCURSOR [COUNT count:integer] [MAXIDLE milliseconds:integer]]"
                                        + SHARED_SYNTAX,
                                -3,
                                "Groups, computes and sorts the documents that match a query.")
                        .handler(queries.handler(QueryKind.AGGREGATE)),
                describing(
                                "FT.CURSOR",
                                "<READ | DEL> index cursor:integer [COUNT count:integer]",
                                -4,
                                "Reads more rows of an aggregation, or drops them.")
                        .handler(this::cursor),
                querying("FT.EXPLAIN", "index query [DIALECT dialect:integer]", -3, "Returns how a query is parsed.")
                        .handler(definitions.reading(call ->
                                call.reply().bulk(Text.encode(String.join("\n", explain(call)) + "\n")))),
                querying(
                                "FT.EXPLAINCLI",
                                "index query [DIALECT dialect:integer]",
                                -3,
                                "Returns how a query is parsed, as an array of lines.")
                        .handler(definitions.reading(call -> Replies.value(call.reply(), explain(call)))),
                querying("FT.TAGVALS", "index field", 3, "Returns the distinct tags of a field.")
                        .handler(queries.handler(QueryKind.TAGVALS)),
                querying(
                                "FT.SPELLCHECK",
                                "index query [DISTANCE distance:integer] [TERMS <INCLUDE | EXCLUDE> dictionary]... [DIALECT dialect:integer]",
                                -3,
                                "Suggests corrections for the words of a query that no document has.")
                        .handler(queries.handler(QueryKind.SPELLCHECK)));
    }

    private void cursor(Call call) {
        Cursors cursors =
                catalog.index(call, text(call, 2), Catalog::noSuchIndex).cursors();
        long id = call.integer(3, "Bad cursor ID");
        ArgumentReader reader = SearchFamily.reader(call, 4);
        int count = reader.accept("COUNT") ? reader.count() : 0;
        if (reader.hasNext() || !(call.is(1, "READ") || call.is(1, "DEL"))) {
            throw CommandException.syntax();
        }
        if (call.is(1, "READ")) {
            Replies.page(call.reply(), cursors.read(id, count, call.now()));
        } else if (cursors.delete(id, call.now())) {
            call.reply().ok();
        } else {
            throw new CommandException("Cursor does not exist");
        }
    }

    private List<String> explain(Call call) {
        QueryOptions options = settings.newOptions(catalog.index(call).schema());
        SearchRequest unused = new SearchRequest(SearchFamily.reader(call, 3), options);
        options.ignoreVectors();
        return Explanation.lines(QueryParser.parse(text(call, 2), options));
    }
}
