package io.mortise.connection;

import static io.mortise.api.command.Family.CONNECTION;
import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_AUTH;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Secrets;
import io.mortise.api.command.Tip;
import io.mortise.spi.RedisModule;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.stream.Stream;

/** {@code HELLO}, and the {@code CLIENT} subcommands that set and show the client's own ID, name and library. */
final class ClientIdentityCommands {

    private static final String CLIENT_NAMES = "Client names";

    private ClientIdentityCommands() {}

    static List<Command> commands() {
        return List.of(HELLO, CLIENT_ID, CLIENT_SETNAME, CLIENT_GETNAME, CLIENT_SETINFO, CLIENT_INFO);
    }

    private static final Command HELLO = CONNECTION
            .command("HELLO", "[protover:integer [AUTH username password] [SETNAME clientname]]")
            .summary("Chooses the protocol version, and describes the server.")
            .arity(-1)
            .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
            .secrets(Secrets.after("AUTH", 2))
            .handler(ClientIdentityCommands::hello);

    private static void hello(Call call) {
        SystemSession session = SystemSession.of(call);
        Protocol protocol = call.count() > 1 ? protocol(call) : session.protocol();
        String name = Attribute.NAME.of(session);
        List<Bytes> login = List.of();
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("AUTH", 2)) {
                login = List.of(call.bytes(options.next()), call.bytes(options.next()));
            } else if (options.accept("SETNAME", 1)) {
                name = label(call.bytes(options.next()), CLIENT_NAMES);
            } else {
                throw CommandException.quoting("ERR Syntax error in HELLO option '%s'", call.bytes(options.next()));
            }
        }
        requireAuthentication(call, login);
        Attribute.NAME.set(session, name);
        session.setProtocol(protocol);
        writeServerInfo(call);
    }

    private static void requireAuthentication(Call call, List<Bytes> login) {
        if (!login.isEmpty()) {
            call.server().users().logIn(call, login.get(0), login.get(1));
        } else if (SystemSession.of(call).isRestricted()) {
            throw new CommandException(
                    "NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time");
        }
    }

    private static Protocol protocol(Call call) {
        long version = call.integer(1, "ERR Protocol version is not an integer or out of range");
        if (version != 2 && version != 3) {
            throw new CommandException("NOPROTO unsupported protocol version");
        }
        return version == 2 ? Protocol.RESP2 : Protocol.RESP3;
    }

    private static void writeServerInfo(Call call) {
        SystemSession session = SystemSession.of(call);
        Reply reply = call.reply();
        SystemServer server = SystemServer.of(call);
        reply.map(server.holdsData() ? 7 : 6);
        reply.bulk("server");
        reply.bulk("redis");
        reply.bulk("version");
        reply.bulk(Server.REDIS_VERSION);
        reply.bulk("proto");
        reply.integer(ClientLine.protocolVersion(session));
        reply.bulk("id");
        reply.integer(session.id());
        reply.bulk("mode");
        reply.bulk(server.mode());
        if (server.holdsData()) {
            reply.bulk("role");
            reply.bulk(call.server().isReplica() ? "replica" : "master");
        }
        reply.bulk("modules");
        reply.array(server.modules().size());
        server.modules().forEach(module -> describe(module, reply));
    }

    private static void describe(RedisModule module, Reply reply) {
        reply.map(4);
        reply.bulk("name");
        reply.bulk(module.name());
        reply.bulk("ver");
        reply.integer(module.version());
        reply.bulk("path");
        reply.bulk("");
        reply.bulk("args");
        reply.array(0);
    }

    private static final Command CLIENT_ID = CONNECTION
            .command("CLIENT ID", "")
            .summary("Returns the connection's number.")
            .arity(2)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(call -> call.reply().integer(call.session().id()));

    private static final Command CLIENT_SETNAME = CONNECTION
            .command("CLIENT SETNAME", "connection-name")
            .summary("Names the connection; an empty name removes the name.")
            .arity(3)
            .flags(NO_SCRIPT, LOADING, STALE)
            .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
            .handler(ClientIdentityCommands::setName);

    private static void setName(Call call) {
        Attribute.NAME.set(SystemSession.of(call), label(call.bytes(2), CLIENT_NAMES));
        call.reply().ok();
    }

    private static final Command CLIENT_GETNAME = CONNECTION
            .command("CLIENT GETNAME", "")
            .summary("Returns the connection's name.")
            .arity(2)
            .flags(NO_SCRIPT, LOADING, STALE)
            .handler(ClientIdentityCommands::getName);

    private static void getName(Call call) {
        String name = Attribute.NAME.of(SystemSession.of(call));
        call.reply().bulkOrNil(name.isEmpty() ? null : Bytes.of(name));
    }

    private static final Command CLIENT_SETINFO = CONNECTION
            .command("CLIENT SETINFO", "<LIB-NAME libname | LIB-VER libver>")
            .summary("Records the name or the version of the client's library.")
            .arity(4)
            .flags(NO_SCRIPT, LOADING, STALE)
            .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
            .handler(ClientIdentityCommands::setInfo);

    private static void setInfo(Call call) {
        String option = call.bytes(2).toString();
        Attribute attribute = Stream.of(Attribute.LIBRARY_NAME, Attribute.LIBRARY_VERSION)
                .filter(candidate -> call.is(2, candidate.field()))
                .findFirst()
                .orElseThrow(() -> CommandException.quoting("ERR Unrecognized option '%s'", call.bytes(2)));
        attribute.set(SystemSession.of(call), label(call.bytes(3), option));
        call.reply().ok();
    }

    private static final Command CLIENT_INFO = CONNECTION
            .command("CLIENT INFO", "")
            .summary("Describes the connection in one line.")
            .arity(2)
            .flags(NO_SCRIPT, LOADING, STALE)
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> ClientAdminCommands.describe(call, List.of(SystemSession.of(call))));

    /** Accepts only visible ASCII, so that {@code CLIENT LIST} can be split at spaces and line ends. */
    private static String label(Bytes text, String subject) {
        for (int index = 0; index < text.length(); index++) {
            if (text.at(index) < '!' || text.at(index) > '~') {
                throw new CommandException(
                        "ERR " + subject + " cannot contain spaces, newlines or special characters.");
            }
        }
        return text.toString();
    }
}
