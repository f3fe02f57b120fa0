package io.mortise.connection;

import static io.mortise.api.command.Family.CONNECTION;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.List;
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
            .command("CLIENT LIST", "[" + ClientFilters.SYNTAX + "]")
            .summary("Describes the open connections that pass every filter, one to a line.")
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
        if (!hasOnlyIds(call)) {
            return matching(call, ClientFilters.parse(call, false));
        }
        return IntStream.range(3, call.count())
                .mapToLong(position -> call.integer(position, "ERR Invalid client ID"))
                .mapToObj(SystemServer.of(call).sessions()::find)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * Redis knows {@code ID} only as the sole filter. It lists those clients in the given order, and has errors of its own.
     * A further filter takes at least two arguments.
     */
    private static boolean hasOnlyIds(Call call) {
        return call.count() >= 4
                && call.is(2, "ID")
                && IntStream.range(4, call.count() - 1).allMatch(position -> Numbers.isInteger(call.bytes(position)));
    }

    private static final Command CLIENT_KILL = CONNECTION
            .command("CLIENT KILL", "<address | " + ClientFilters.SYNTAX + ">")
            .summary("Closes the connection from an address, or those that pass every filter.")
            .arity(-3)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE)
            .scope(Scope.SERVER)
            .handler(ClientAdminCommands::kill);

    private static void kill(Call call) {
        boolean byAddress = call.count() == 3;
        List<SystemSession> victims = matching(
                call,
                byAddress
                        ? session ->
                                session.remoteAddress().equals(call.bytes(2).toString())
                        : ClientFilters.parse(call, true));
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
