package io.mortise.connection;

import static io.mortise.api.command.Family.CONNECTION;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** {@code CLIENT LIST}, {@code CLIENT KILL} and {@code CLIENT UNBLOCK}, which act on other clients. */
final class ClientAdminCommands {

    private ClientAdminCommands() {}

    static List<Command> commands() {
        return List.of(CLIENT_LIST, CLIENT_KILL, CLIENT_UNBLOCK);
    }

    private static final Command CLIENT_LIST = CONNECTION
            .command("CLIENT LIST", "[TYPE <NORMAL | MASTER | REPLICA | PUBSUB> | ID client-id:integer...]")
            .summary("Describes the open connections, one to a line.")
            .arity(-2)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> describe(call, listed(call)));

    static void describe(Call call, List<SystemSession> sessions) {
        StringBuilder text = new StringBuilder();
        for (SystemSession session : sessions) {
            text.append(ClientLine.of(session, session.lastCommand(), call.now()))
                    .append('\n');
        }
        call.reply().verbatim(Bytes.of(text.toString()));
    }

    private static List<SystemSession> listed(Call call) {
        SystemServer server = SystemServer.of(call);
        if (call.count() == 2) {
            return server.sessions().all();
        }
        if (call.count() == 4 && call.is(2, "TYPE")) {
            return matching(call, ClientType.named(call.bytes(3))::includes);
        }
        if (call.count() >= 4 && call.is(2, "ID")) {
            return IntStream.range(3, call.count())
                    .mapToLong(position -> call.integer(position, "ERR Invalid client ID"))
                    .mapToObj(server.sessions()::find)
                    .filter(Objects::nonNull)
                    .toList();
        }
        throw CommandException.syntax();
    }

    private static final Command CLIENT_KILL = CONNECTION
            .command(
                    "CLIENT KILL",
                    "<address | <ID client-id:integer | TYPE <NORMAL | MASTER | REPLICA | PUBSUB> | USER username"
                            + " | ADDR address | LADDR address | SKIPME <YES | NO> | MAXAGE seconds:integer>...>")
            .summary("Closes the connection from an address, or those that pass every filter.")
            .arity(-3)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .handler(ClientAdminCommands::kill);

    private static void kill(Call call) {
        boolean byAddress = call.count() == 3;
        List<SystemSession> victims = matching(call, byAddress ? filter(call, "ADDR", 2) : filters(call));
        if (!byAddress) {
            call.reply().integer(victims.size());
        } else if (victims.isEmpty()) {
            throw new CommandException("ERR No such client");
        } else {
            call.reply().ok();
        }
        for (SystemSession victim : victims) {
            if (victim.id() == call.session().id()) {
                victim.close();
            } else {
                victim.abort();
            }
        }
    }

    /** If a filter is given twice, the last one counts. */
    private static Predicate<SystemSession> filters(Call call) {
        Map<String, Predicate<SystemSession>> filters = new HashMap<>();
        filters.put("SKIPME", othersThan(SystemSession.of(call)));
        for (Options options = call.options(2); options.hasNext(); ) {
            String name = call.bytes(options.next()).toString().toUpperCase(Locale.ROOT);
            filters.put(name, filter(call, name, options.next()));
        }
        return session -> filters.values().stream().allMatch(filter -> filter.test(session));
    }

    private static Predicate<SystemSession> filter(Call call, String name, int position) {
        String text = call.bytes(position).toString();
        return switch (name) {
            case "ID" -> {
                long id = call.integerIn(position, 1, Long.MAX_VALUE, "ERR client-id should be greater than 0");
                yield session -> session.id() == id;
            }
            case "TYPE" -> ClientType.named(call.bytes(position))::includes;
            case "USER" -> ofUser(call, text);
            case "ADDR" -> session -> session.remoteAddress().equals(text);
            case "LADDR" -> session -> session.localAddress().equals(text);
            case "SKIPME" -> skipMe(call, position);
            case "MAXAGE" -> olderThan(call, position);
            default -> throw CommandException.syntax();
        };
    }

    private static Predicate<SystemSession> ofUser(Call call, String user) {
        if (!call.server().users().exists(user)) {
            throw new CommandException("ERR No such user '" + user + "'");
        }
        return session -> Attribute.USER.of(session).equals(user);
    }

    private static Predicate<SystemSession> skipMe(Call call, int position) {
        if (call.is(position, "YES")) {
            return othersThan(SystemSession.of(call));
        }
        if (call.is(position, "NO")) {
            return session -> true;
        }
        throw CommandException.syntax();
    }

    private static Predicate<SystemSession> othersThan(SystemSession caller) {
        return session -> session.id() != caller.id();
    }

    private static Predicate<SystemSession> olderThan(Call call, int position) {
        long seconds = call.integer(position, "ERR maxage is not an integer or out of range");
        if (seconds <= 0) {
            throw new CommandException("ERR maxage should be greater than 0");
        }
        return session -> ClientLine.secondsSince(session.createdAt(), call.now()) >= seconds;
    }

    private static List<SystemSession> matching(Call call, Predicate<SystemSession> filter) {
        return SystemServer.of(call).sessions().all().stream().filter(filter).toList();
    }

    private static final Command CLIENT_UNBLOCK = CONNECTION
            .command("CLIENT UNBLOCK", "client-id:integer [TIMEOUT | ERROR]")
            .summary("Ends another connection's blocked command, as a timeout or with an error.")
            .arity(-3)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .handler(ClientAdminCommands::unblock);

    private static void unblock(Call call) {
        if (call.count() > 4) {
            throw CommandException.badSubcommand(call);
        }
        boolean withError = call.count() == 4 && !call.is(3, "TIMEOUT");
        if (withError && !call.is(3, "ERROR")) {
            throw new CommandException("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        }
        SystemSession target = SystemServer.of(call).sessions().find(call.integer(2));
        String error = withError ? "UNBLOCKED client unblocked via CLIENT UNBLOCK" : null;
        call.reply().oneOrZero(target != null && target.unblock(error));
    }
}
