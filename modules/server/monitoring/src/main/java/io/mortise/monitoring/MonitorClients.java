package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.Message;
import io.mortise.spi.session.SystemSession;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The clients that are shown every command, except the administrative ones. */
final class MonitorClients {

    private static final String FLAGS = "flags";
    private static final String MONITOR_FLAG = "O";

    /** How many bytes of an argument are shown. Escaping can make the text four times as long. */
    private static final int MAX_ARGUMENT_LENGTH = 1 << 20;

    private final Set<SystemSession> sessions = ConcurrentHashMap.newKeySet();
    private volatile boolean hasMonitors;

    List<Command> commands() {
        return List.of(Family.SERVER
                .command("MONITOR", "")
                .summary("Shows this connection every command that the server runs.")
                .arity(1)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE)
                .scope(Scope.SERVER)
                .handler(this::add));
    }

    boolean hasMonitors() {
        return hasMonitors;
    }

    void show(Call call) {
        if (!call.command().has(Flag.ADMIN)) {
            String line = describe(call);
            Message message = SystemServer.of(call).sessions().message(reply -> reply.status(line));
            sessions.forEach(session -> session.send(message));
        }
    }

    synchronized void remove(SystemSession session) {
        if (sessions.remove(session)) {
            session.attributes().computeIfPresent(FLAGS, (name, letters) -> letters.replace(MONITOR_FLAG, ""));
            session.setRole(ClientRole.NORMAL);
            hasMonitors = !sessions.isEmpty();
        }
    }

    /** Disconnects the monitors when the bundle stops, so that they do not wait for output that never comes. */
    void disconnectAll() {
        sessions.forEach(SystemSession::close);
    }

    private synchronized void add(Call call) {
        if (!call.canBlock()) {
            throw new CommandException("ERR MONITOR isn't allowed for DENY BLOCKING client");
        }
        SystemSession session = SystemSession.of(call);
        if (sessions.add(session)) {
            session.attributes().merge(FLAGS, MONITOR_FLAG, String::concat);
            session.setRole(ClientRole.MONITOR);
            hasMonitors = true;
        }
        call.reply().ok();
    }

    private static String describe(Call call) {
        Instant now = Instant.now();
        String origin = call.isCaptured() ? "lua" : call.session().remoteAddress();
        StringBuilder line = new StringBuilder(String.format(
                Locale.ROOT,
                "%d.%06d [%d %s]",
                now.getEpochSecond(),
                now.getNano() / 1000,
                call.session().database(),
                origin));
        for (int position = 0; position < call.count(); position++) {
            Bytes argument = Redaction.argument(call, position);
            line.append(' ').append(Words.quote(argument.slice(0, Math.min(argument.length(), MAX_ARGUMENT_LENGTH))));
        }
        return line.toString();
    }
}
