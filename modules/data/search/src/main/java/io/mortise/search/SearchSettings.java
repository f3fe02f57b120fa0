package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.schema.Schema;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The settings of the bundle, and {@code FT.CONFIG}, which is the older way to reach them. */
final class SearchSettings {

    private final Setting<Long> timeout = Setting.of("search-timeout", Format.integer(0, Integer.MAX_VALUE), "10000")
            .summary("The milliseconds after which a search fails, unless it has its own `TIMEOUT`. 0 means no limit.");
    private final Setting<Long> dialect = Setting.of(
                    "search-default-dialect", Format.integer(1, QueryOptions.MAX_DIALECT), "1")
            .summary("The dialect of a search that has no `DIALECT`.");

    List<Setting<?>> all() {
        return List.of(timeout, dialect);
    }

    long timeoutMillis() {
        return timeout.get();
    }

    int dialect() {
        return dialect.get().intValue();
    }

    QueryOptions newOptions(Schema schema) {
        return new QueryOptions(schema, dialect(), timeout.get());
    }

    List<Command> commands() {
        return List.of(
                SearchFamily.FAMILY
                        .command("FT.CONFIG GET", "option")
                        .summary("Returns settings of search, by their older names.")
                        .arity(3)
                        .flags(Flag.ADMIN)
                        .handler(this::get),
                SearchFamily.FAMILY
                        .command("FT.CONFIG SET", "option value")
                        .summary("Changes a setting of search, by its older name.")
                        .arity(4)
                        .flags(Flag.ADMIN)
                        .scope(Scope.SERVER)
                        .handler(this::set));
    }

    private void get(Call call) {
        List<Setting<?>> found = all().stream()
                .filter(setting -> Glob.matchesIgnoringCase(call.bytes(2), Bytes.of(olderName(setting))))
                .toList();
        Reply reply = call.reply();
        boolean asMap = reply.protocol() == Protocol.RESP3;
        if (asMap) {
            reply.map(found.size());
        } else {
            reply.array(found.size());
        }
        for (Setting<?> setting : found) {
            if (!asMap) {
                reply.array(2);
            }
            reply.bulk(olderName(setting));
            reply.bulk(setting.text());
        }
    }

    private void set(Call call) {
        Setting<?> setting = all().stream()
                .filter(each -> call.is(2, olderName(each)))
                .findAny()
                .orElseThrow(
                        () -> new CommandException("Invalid option: only TIMEOUT and DEFAULT_DIALECT are supported"));
        if (call.server().settings().change(Map.of(setting, call.bytes(3).toString())) != null) {
            throw new CommandException("Invalid value for " + olderName(setting));
        }
        call.reply().ok();
    }

    private static String olderName(Setting<?> setting) {
        return setting.name().substring("search-".length()).replace('-', '_').toUpperCase(Locale.ROOT);
    }
}
