package io.mortise.core.table;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.CommandTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command table. */
public final class Table implements CommandTable {

    /** How much of a client's text an error repeats. */
    private static final int QUOTE_LIMIT = 128;

    private final Routes routes;
    private final Table declared;
    private final Table forWorkers;

    /** A table of commands with distinct names. */
    public Table(Collection<Command> commands) {
        this(routesOf(commands), null, null);
    }

    private Table(Collection<Route> routes, @Nullable Table declared, @Nullable Table forWorkers) {
        this.routes = new Routes(routes);
        this.declared = declared == null ? this : declared;
        this.forWorkers = forWorkers == null ? this : forWorkers;
    }

    /** The table that clients see after the renames, in order. One whose command is absent does nothing. */
    public Table renamed(List<Rename> renames) {
        if (renames.isEmpty()) {
            return this;
        }
        Map<String, Route> byWord = new HashMap<>();
        routes.all().forEach(route -> byWord.put(route.word(), route));
        for (Rename rename : renames) {
            Route route = byWord.remove(rename.from());
            if (route != null && !rename.to().isEmpty()) {
                byWord.put(rename.to(), route.under(rename.to()));
            }
        }
        Map<String, Route> byEitherWord = new HashMap<>(byWord);
        routes.all().forEach(route -> byEitherWord.put(route.word(), route));
        return new Table(byWord.values(), this, new Table(byEitherWord.values(), this, null));
    }

    /**
     * The table for replaying a journal. Mortise's has the declared names; one from a Redis with the same renames has
     * the new ones.
     */
    public Table forWorkers() {
        return forWorkers;
    }

    @Override
    public Table declared() {
        return declared;
    }

    private static List<Route> routesOf(Collection<Command> commands) {
        Map<String, Command> topLevel = new HashMap<>();
        Map<String, List<Command>> byContainer = new HashMap<>();
        for (Command command : commands) {
            int bar = command.name().indexOf('|');
            if (bar < 0) {
                topLevel.put(command.name(), command);
            } else {
                byContainer
                        .computeIfAbsent(command.name().substring(0, bar), name -> new ArrayList<>())
                        .add(command);
            }
        }
        List<Route> all = new ArrayList<>();
        byContainer.forEach((name, members) -> all.add(Containers.route(name, topLevel.remove(name), members)));
        topLevel.values().forEach(command -> all.add(new Route(command)));
        return all;
    }

    /** The route that the request names, whatever its arity. */
    public @Nullable Route route(Arguments request) {
        Route route = routes.find(request.bytes(0));
        Routes subcommands = route == null ? null : route.subcommands();
        return subcommands == null || request.count() < 2 ? route : subcommands.find(request.bytes(1));
    }

    /** The error for a request that has no route. */
    public CommandException unknown(Arguments request) {
        Bytes name = quote(request.bytes(0), QUOTE_LIMIT);
        if (routes.find(request.bytes(0)) != null) {
            Bytes container = Bytes.of(name.toString().toUpperCase(Locale.ROOT));
            return CommandException.quoting(
                    "ERR unknown subcommand '%s'. Try %s HELP.", quote(request.bytes(1), QUOTE_LIMIT), container);
        }
        List<Bytes> words = new ArrayList<>(List.of(name));
        for (int position = 1, room = QUOTE_LIMIT; position < request.count() && room > 0; position++) {
            words.add(quote(request.bytes(position), room));
            room -= words.get(position).length() + "'' ".length();
        }
        String template = "ERR unknown command '%s', with args beginning with: " + "'%s' ".repeat(words.size() - 1);
        return CommandException.quoting(template, words.toArray(Bytes[]::new));
    }

    @Override
    public List<Command> all() {
        return routes.commands();
    }

    @Override
    public List<Command> subcommands(Command container) {
        Route route = declared.routes.find(Bytes.of(container.name()));
        Routes subcommands = route == null ? null : route.subcommands();
        return subcommands == null ? List.of() : subcommands.commands();
    }

    @Override
    public @Nullable Command named(Bytes name) {
        int bar = name.indexOf('|', 0);
        List<Bytes> words = bar < 0 ? List.of(name) : List.of(name.slice(0, bar), name.slice(bar + 1, name.length()));
        Command command = resolve(Arguments.of(words));
        return command != null && (bar < 0 || command.name().contains("|")) ? command : null;
    }

    @Override
    public @Nullable Command resolve(Arguments request) {
        Route route = route(request);
        return route == null ? null : route.command();
    }

    /** Redis cuts a quoted word at its first zero byte. */
    private static Bytes quote(Bytes word, int limit) {
        Bytes start = word.slice(0, Math.min(word.length(), limit));
        int zero = start.indexOf(0, 0);
        return zero < 0 ? start : start.slice(0, zero);
    }
}
