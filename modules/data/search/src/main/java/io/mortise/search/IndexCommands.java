package io.mortise.search;

import static io.mortise.search.SearchFamily.defining;
import static io.mortise.search.SearchFamily.describing;
import static io.mortise.search.SearchFamily.text;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.search.index.SearchIndex;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.List;
import java.util.stream.Stream;

/** The commands that create, change, describe and drop indexes and their aliases. */
final class IndexCommands {

    private static final String CREATE_SYNTAX =
            "index [ON <HASH | JSON>] [PREFIX count:integer prefix...] [FILTER expression] [LANGUAGE language]"
                    + " [SCORE score:double] [STOPWORDS count:integer word...] SCHEMA <field [AS alias] <TEXT | TAG | NUMERIC | GEO | VECTOR> [option...]>...";
    private static final String ALTER_SYNTAX = "index SCHEMA ADD <field [AS alias] type [option...]>...";

    private final Catalog catalog;
    private final ClusterDefinitions definitions;
    private final QueryRunner queries;

    IndexCommands(Catalog catalog, ClusterDefinitions definitions, QueryRunner queries) {
        this.catalog = catalog;
        this.definitions = definitions;
        this.queries = queries;
    }

    List<Command> commands() {
        String fromRedis = " A Redis primary sends it to its replicas.";
        return List.of(
                defining("FT.CREATE", CREATE_SYNTAX, -2, "Creates an index of hashes or JSON documents.")
                        .flags(Flag.DENY_OOM)
                        .handler(definitions.changing(this::create)),
                defining("FT.ALTER", ALTER_SYNTAX, -6, "Adds fields to an index.")
                        .flags(Flag.DENY_OOM)
                        .handler(definitions.changing(call -> alter(call, false))),
                defining("FT.DROPINDEX", "index [DD]", -2, "Drops an index, and with DD deletes its keys.")
                        .categories("dangerous")
                        .handler(call -> drop(call, option(call, "DD"))),
                defining("FT.DROP", "index [KEEPDOCS]", -2, "Drops an index, and without KEEPDOCS deletes its keys.")
                        .categories("dangerous")
                        .handler(call -> drop(call, !option(call, "KEEPDOCS"))),
                defining("FT.ALIASADD", "alias index", 3, "Gives an index another name.")
                        .handler(definitions.changing(this::addAlias)),
                defining(
                                "FT.ALIASUPDATE",
                                "alias index",
                                3,
                                "Points an alias at an index, whether or not the alias exists.")
                        .handler(definitions.changing(this::setAlias)),
                defining("FT.ALIASDEL", "alias", 2, "Deletes an alias.")
                        .handler(definitions.changing(this::deleteAlias)),
                describing("FT._LIST", "", 1, "Returns the names of the indexes.")
                        .handler(definitions.reading(this::list)),
                describing("FT.INFO", "index", 2, "Returns an index's definition, size and progress.")
                        .handler(queries.handler(QueryKind.INFO)),
                defining(
                                "FT._CREATEIFNX",
                                CREATE_SYNTAX,
                                -2,
                                "Like FT.CREATE, but leaves an existing index." + fromRedis)
                        .flags(Flag.DENY_OOM)
                        .handler(onlyIf(Entry.INDEX, false, this::create)),
                defining("FT._ALTERIFNX", ALTER_SYNTAX, -6, "Like FT.ALTER, but leaves an existing field." + fromRedis)
                        .flags(Flag.DENY_OOM)
                        .handler(definitions.changing(call -> alter(call, true))),
                defining(
                                "FT._DROPINDEXIFX",
                                "index [option]",
                                -2,
                                "Drops an index if it exists, and keeps its keys." + fromRedis)
                        .categories("dangerous")
                        .handler(onlyIf(Entry.INDEX, true, call -> drop(call, false))),
                defining(
                                "FT._ALIASADDIFNX",
                                "alias index",
                                3,
                                "Like FT.ALIASADD, but leaves an existing alias." + fromRedis)
                        .handler(onlyIf(Entry.ALIAS, false, this::addAlias)),
                defining("FT._ALIASDELIFX", "alias", 2, "Deletes an alias if it exists." + fromRedis)
                        .handler(onlyIf(Entry.ALIAS, true, this::deleteAlias)));
    }

    private void create(Call call) {
        if (call.session().database() != 0) {
            throw new CommandException("Cannot create index on db != 0");
        }
        if (catalog.resolve(text(call, 1)) != null) {
            throw new CommandException("Index already exists");
        }
        define(call, text(call, 1), ArgumentReader.copy(call, 2));
    }

    private void alter(Call call, boolean unlessPresent) {
        LiveIndex index = catalog.index(call);
        int next = call.is(2, "SKIPINITIALSCAN") ? 3 : 2;
        if (!call.is(next, "SCHEMA") || !call.is(next + 1, "ADD")) {
            throw new CommandException("ALTER must be followed by SCHEMA ADD");
        }
        String added = text(call, next + 3 < call.count() - 1 && call.is(next + 3, "AS") ? next + 4 : next + 2);
        if (unlessPresent && index.schema().field(added) != null) {
            call.reply().ok();
            return;
        }
        define(
                call,
                index.name(),
                Stream.concat(index.schema().arguments().stream(), ArgumentReader.copy(call, next + 2).stream())
                        .toList());
    }

    private void define(Call call, String name, List<Bytes> arguments) {
        try {
            SearchIndex.check(new Schema(arguments));
        } catch (NoClassDefFoundError e) {
            throw new CommandException(
                    "ERR the index needs the bundle mortise-json or mortise-vector-index, which is not loaded");
        }
        catalog.put(
                call, Entry.INDEX, name, arguments.stream().map(Text::decode).toList());
        call.reply().ok();
    }

    private void drop(Call call, boolean withKeys) {
        if (definitions.changesHere(call)) {
            dropHere(call, withKeys);
            return;
        }
        List<Bytes> keepingKeys =
                List.of(Bytes.of("FT.DROPINDEX"), call.bytes(1).copy());
        if (withKeys) {
            queries.runOnShards(
                    call, QueryKind.DELETE, (again, query, parts) -> definitions.change(again, keepingKeys));
        } else {
            definitions.change(call, keepingKeys);
        }
    }

    private void dropHere(Call call, boolean withKeys) {
        String name = catalog.resolve(text(call, 1));
        if (name == null || call.session().database() != 0) {
            throw new CommandException(Catalog.NOTHING_TO_DROP);
        }
        if (withKeys) {
            QueryContext context = queries.context(call, QueryKind.DELETE);
            if (!context.index().isReadyOrWait(call, context.options().timeoutMillis())) {
                return;
            }
            new KeyDeletion(context).answer(call.reply());
        } else {
            call.reply().ok();
        }
        catalog.drop(call, name);
    }

    private void addAlias(Call call) {
        if (catalog.has(Entry.ALIAS, text(call, 1))) {
            throw new CommandException("Alias already exists");
        }
        setAlias(call);
    }

    private void setAlias(Call call) {
        if (!catalog.has(Entry.INDEX, text(call, 2))) {
            throw new CommandException("Unknown index name (or name is an alias itself)");
        }
        if (catalog.has(Entry.INDEX, text(call, 1))) {
            throw new CommandException("Alias conflicts with an existing index name");
        }
        catalog.put(call, Entry.ALIAS, text(call, 1), List.of(text(call, 2)));
        call.reply().ok();
    }

    private void deleteAlias(Call call) {
        if (!catalog.has(Entry.ALIAS, text(call, 1))) {
            throw new CommandException("Alias does not exist");
        }
        catalog.put(call, Entry.ALIAS, text(call, 1), List.of());
        call.reply().ok();
    }

    private void list(Call call) {
        Replies.set(call.reply(), catalog.names(Entry.INDEX));
    }

    private Handler onlyIf(Entry kind, boolean exists, Handler handler) {
        return definitions.changing(call -> {
            if (catalog.has(kind, text(call, 1)) == exists) {
                handler.handle(call);
            } else {
                call.reply().ok();
            }
        });
    }

    /** Whether the option follows the index's name. Jedis sends an empty argument for none. */
    private static boolean option(Call call, String option) {
        boolean given = call.count() > 2 && call.is(2, option);
        if (call.count() > 3 || (call.count() == 3 && !given && !call.bytes(2).isEmpty())) {
            throw new CommandException("Unknown argument");
        }
        return given;
    }
}
