package io.mortise.search;

import static io.mortise.search.SearchFamily.describing;
import static io.mortise.search.SearchFamily.querying;
import static io.mortise.search.SearchFamily.text;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.search.aggregate.Pipeline;
import io.mortise.search.index.Document;
import io.mortise.search.match.QueryBudget;
import io.mortise.search.match.Search;
import io.mortise.search.query.Explanation;
import io.mortise.search.query.Query;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.query.QueryParser;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The commands that query an index. */
final class QueryCommands {

    private static final String SHARED_SYNTAX =
            " [VERBATIM] [SCORER scorer] [TIMEOUT milliseconds:integer] [PARAMS count:integer <name value>...] [DIALECT dialect:integer]";

    private final Catalog catalog;
    private final SearchSettings settings;

    QueryCommands(Catalog catalog, SearchSettings settings) {
        this.catalog = catalog;
        this.settings = settings;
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
                        .handler(this::search),
                querying(
                                "FT.AGGREGATE",
                                "index query [LOAD count:integer field...] [APPLY expression AS name] [FILTER expression]"
                                        + " [GROUPBY count:integer property... [REDUCE function count:integer argument... [AS name]]...]"
                                        + " [SORTBY count:integer <property [ASC | DESC]>... [MAX count:integer]] [LIMIT offset:integer count:integer]"
                                        + " [WITHCURSOR [COUNT count:integer] [MAXIDLE milliseconds:integer]]"
                                        + SHARED_SYNTAX,
                                -3,
                                "Groups, computes and sorts the documents that match a query.")
                        .handler(this::aggregate),
                describing(
                                "FT.CURSOR",
                                "<READ | DEL> index cursor:integer [COUNT count:integer]",
                                -4,
                                "Reads more rows of an aggregation, or drops them.")
                        .handler(this::cursor),
                querying("FT.EXPLAIN", "index query [DIALECT dialect:integer]", -3, "Returns how a query is parsed.")
                        .handler(call -> call.reply().bulk(Text.encode(String.join("\n", explain(call)) + "\n"))),
                querying(
                                "FT.EXPLAINCLI",
                                "index query [DIALECT dialect:integer]",
                                -3,
                                "Returns how a query is parsed, as an array of lines.")
                        .handler(call -> Replies.value(call.reply(), explain(call))),
                querying("FT.TAGVALS", "index field", 3, "Returns the distinct tags of a field.")
                        .handler(this::tagValues),
                querying(
                                "FT.SPELLCHECK",
                                "index query [DISTANCE distance:integer] [TERMS <INCLUDE | EXCLUDE> dictionary]... [DIALECT dialect:integer]",
                                -3,
                                "Suggests corrections for the words of a query that no document has.")
                        .handler(this::spellCheck));
    }

    private void search(Call call) {
        LiveIndex index = catalog.index(call);
        QueryOptions options = settings.newOptions(index.schema());
        SearchRequest request = new SearchRequest(SearchFamily.reader(call, 3), options);
        Search search = newSearch(call, index, QueryParser.parse(text(call, 2), options), options);
        if (index.isReadyOrWait(call, options.timeoutMillis())) {
            new SearchResults(search, request).write(call.reply());
        }
    }

    private void aggregate(Call call) {
        LiveIndex index = catalog.index(call);
        QueryOptions options = settings.newOptions(index.schema());
        Pipeline pipeline = new Pipeline();
        boolean withCursor = false;
        int count = Cursors.DEFAULT_COUNT;
        int idleMillis = Cursors.MAX_IDLE_MILLIS;
        for (ArgumentReader reader = SearchFamily.reader(call, 3); reader.hasNext(); ) {
            String option = reader.keyword();
            if (option.equals("WITHCURSOR")) {
                withCursor = true;
            } else if (withCursor && option.equals("COUNT")) {
                count = reader.integer(1, Integer.MAX_VALUE);
            } else if (withCursor && option.equals("MAXIDLE")) {
                idleMillis = Math.min(reader.count(), Cursors.MAX_IDLE_MILLIS);
            } else if (!option.equals("WITHCOUNT")
                    && !option.equals("WITHOUTCOUNT")
                    && !pipeline.read(option, reader)) {
                options.read(option, reader);
            }
        }
        Search search = newSearch(call, index, QueryParser.parse(text(call, 2), options), options);
        if (index.isReadyOrWait(call, options.timeoutMillis())) {
            Pipeline.Result result = pipeline.run(search);
            if (withCursor) {
                write(call.reply(), index.cursors().start(result, count, idleMillis, call.now()));
            } else {
                Replies.rows(call.reply(), result.total(), result.rows());
            }
        }
    }

    private void cursor(Call call) {
        Cursors cursors = catalog.index(call, 2).cursors();
        long id = call.integer(3, "Bad cursor ID");
        ArgumentReader reader = SearchFamily.reader(call, 4);
        int count = reader.accept("COUNT") ? reader.count() : 0;
        if (reader.hasNext() || !(call.is(1, "READ") || call.is(1, "DEL"))) {
            throw CommandException.syntax();
        }
        if (call.is(1, "READ")) {
            write(call.reply(), cursors.read(id, count, call.now()));
        } else if (cursors.delete(id, call.now())) {
            call.reply().ok();
        } else {
            throw new CommandException("Cursor does not exist");
        }
    }

    private List<String> explain(Call call) {
        QueryOptions options = settings.newOptions(catalog.index(call).schema());
        SearchRequest unused = new SearchRequest(SearchFamily.reader(call, 3), options);
        return Explanation.lines(QueryParser.parse(text(call, 2), options));
    }

    /** The tags come from the documents, so that those of expired and forbidden keys stay out. */
    private void tagValues(Call call) {
        LiveIndex index = catalog.index(call);
        Field field = index.schema().field(text(call, 2));
        if (field == null || field.type() != FieldType.TAG) {
            throw new CommandException(field == null ? "No such field" : "Not a tag field");
        }
        if (index.isReadyOrWait(call, settings.timeoutMillis())) {
            Search search = newSearch(call, index, new Query.All(), settings.newOptions(index.schema()));
            Set<String> tags = new HashSet<>();
            for (Document document : search.find(Long.MAX_VALUE)) {
                search.budget().step();
                Collections.addAll(tags, document.words(field));
            }
            Replies.set(call.reply(), new TreeSet<>(tags));
        }
    }

    private void spellCheck(Call call) {
        LiveIndex index = catalog.index(call);
        QueryOptions options = settings.newOptions(index.schema());
        SpellCheck check = new SpellCheck(SearchFamily.reader(call, 3), options, catalog);
        Query query = QueryParser.parse(text(call, 2), options);
        if (!call.server().users().mayReadAnyKey(call)) {
            throw new CommandException("NOPERM FT.SPELLCHECK needs permission to read all keys");
        }
        if (index.isReadyOrWait(call, options.timeoutMillis())) {
            check.write(call.reply(), query, index.contents(), new QueryBudget(call, options.timeoutMillis()));
        }
    }

    private static Search newSearch(Call call, LiveIndex index, Query query, QueryOptions options) {
        return new Search(call, index.contents(), query, options, index.synonyms()::of);
    }

    private static void write(Reply reply, Cursors.Page page) {
        reply.array(2);
        Replies.rows(reply, page.total(), page.rows());
        reply.integer(page.next());
    }
}
