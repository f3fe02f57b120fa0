package io.mortise.connection;

import static io.mortise.api.command.Family.CONNECTION;
import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_AUTH;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;
import static io.mortise.api.command.Flag.SUBSCRIBER;
import static io.mortise.api.command.Flag.UNQUEUED;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.SystemSession.ReplyMode;
import java.util.List;

/** {@code PING}, {@code ECHO}, {@code SELECT}, {@code CLIENT REPLY}, {@code RESET} and {@code QUIT}. */
final class ConnectionCommands {

    private ConnectionCommands() {}

    static List<Command> commands() {
        return List.of(PING, ECHO, SELECT, CLIENT_REPLY, RESET, QUIT);
    }

    private static final Command PING = CONNECTION
            .command("PING", "[message]")
            .summary("Replies with PONG, or with the message.")
            .arity(-1)
            .flags(FAST, SUBSCRIBER)
            .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
            .handler(ConnectionCommands::ping);

    private static void ping(Call call) {
        if (call.count() > 2) {
            throw CommandException.wrongArity(call.command());
        }
        Reply reply = call.reply();
        boolean hasMessage = call.count() == 2;
        if (SystemSession.of(call).isSubscriber() && reply.protocol() == Protocol.RESP2) {
            // A RESP2 subscriber expects every reply in the form of a published message.
            reply.bulks(List.of(Bytes.of("pong"), hasMessage ? call.bytes(1) : Bytes.EMPTY));
        } else if (hasMessage) {
            reply.bulk(call.bytes(1));
        } else {
            reply.status("PONG");
        }
    }

    private static final Command ECHO = CONNECTION
            .command("ECHO", "message")
            .summary("Replies with the message.")
            .arity(2)
            .flags(LOADING, STALE, FAST)
            .handler(call -> call.reply().bulk(call.bytes(1)));

    private static final Command SELECT = CONNECTION
            .command("SELECT", "index:integer")
            .summary("Switches the connection to another database.")
            .arity(2)
            .flags(LOADING, STALE, FAST)
            .scope(Scope.SELECTION)
            .handler(ConnectionCommands::select);

    private static void select(Call call) {
        if (call.server().isClustered() && call.integerIn(1, Integer.MIN_VALUE, Integer.MAX_VALUE) != 0) {
            throw CommandException.notInCluster("SELECT");
        }
        SystemSession.of(call).select(call.database(1));
        call.reply().ok();
    }

    private static final Command CLIENT_REPLY = CONNECTION
            .command("CLIENT REPLY", "<ON | OFF | SKIP>")
            .summary("Turns the connection's replies on or off, or drops the next one.")
            .arity(3)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(ConnectionCommands::clientReply);

    private static void clientReply(Call call) {
        for (ReplyMode mode : ReplyMode.values()) {
            if (call.is(2, mode.name())) {
                SystemSession.of(call).setReplyMode(mode);
                call.reply().ok();
                return;
            }
        }
        throw CommandException.syntax();
    }

    private static final Command RESET = CONNECTION
            .command("RESET", "")
            .summary("Returns the connection to the state of a new one.")
            .arity(1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY, UNQUEUED, SUBSCRIBER)
            .scope(Scope.SERVER) // No message for the old state may follow the reply.
            .handler(ConnectionCommands::reset);

    /** The library's name and version stay: a pool resets a connection for another user of the same library. */
    private static void reset(Call call) {
        SystemSession session = SystemSession.of(call);
        session.reset();
        Attribute.NAME.set(session, "");
        call.reply().status("RESET");
    }

    private static final Command QUIT = CONNECTION
            .command("QUIT", "")
            .summary("Closes the connection once its replies are sent.")
            .arity(-1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY, UNQUEUED, SUBSCRIBER)
            .handler(ConnectionCommands::quit);

    private static void quit(Call call) {
        call.reply().ok();
        call.session().close();
    }
}
