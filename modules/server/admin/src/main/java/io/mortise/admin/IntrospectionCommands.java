package io.mortise.admin;

import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.spi.RedisModule;
import io.mortise.spi.SystemServer;
import io.mortise.spi.command.CommandTable;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code COMMAND} and its subcommands, which describe the server's commands to clients. */
final class IntrospectionCommands {

    /** Clients ask for these as they connect, so access rules count them among the connection commands. */
    private static final Family FAMILY = Family.of(Family.SERVER.name(), "connection");

    private static final int FIRST_ARGUMENT = 2;

    private IntrospectionCommands() {}

    static List<Command> commands() {
        return List.of(COMMAND, INFO, COUNT, LIST, DOCS, GETKEYS, GETKEYSANDFLAGS);
    }

    private static final Command COMMAND = FAMILY.command("COMMAND", "")
            .summary("Returns the arity, flags and key positions of every command.")
            .arity(-1)
            .flags(LOADING, STALE)
            .tips(Tip.UNORDERED)
            .handler(IntrospectionCommands::info);

    private static final Command INFO = FAMILY.command("COMMAND INFO", "[command-name...]")
            .summary("Returns the arity, flags and key positions of the named commands, or of all.")
            .arity(-2)
            .flags(LOADING, STALE)
            .tips(Tip.UNORDERED)
            .handler(IntrospectionCommands::info);

    private static void info(Call call) {
        CommandTable table = SystemServer.of(call).commands();
        CommandInfo info = new CommandInfo(table, call.reply());
        if (call.count() <= FIRST_ARGUMENT) {
            info.writeAll(table.all());
        } else {
            call.reply().array(call.count() - FIRST_ARGUMENT);
            arguments(call).forEach(name -> info.write(table.named(name)));
        }
    }

    private static final Command COUNT = FAMILY.command("COMMAND COUNT", "")
            .summary("Returns the number of commands, subcommands aside.")
            .arity(2)
            .flags(LOADING, STALE)
            .handler(call ->
                    call.reply().integer(SystemServer.of(call).commands().all().size()));

    private static final Command LIST = FAMILY.command(
                    "COMMAND LIST", "[FILTERBY <MODULE module-name | ACLCAT category | PATTERN pattern:pattern>]")
            .summary("Returns the names of the commands and subcommands.")
            .arity(-2)
            .flags(LOADING, STALE)
            .tips(Tip.UNORDERED)
            .handler(IntrospectionCommands::list);

    private static void list(Call call) {
        CommandTable table = SystemServer.of(call).commands();
        call.reply()
                .bulks(table.all().stream()
                        .flatMap(command -> Stream.concat(Stream.of(command), table.subcommands(command).stream()))
                        .filter(filter(call))
                        .map(command -> Bytes.of(command.name()))
                        .toList());
    }

    private static Predicate<Command> filter(Call call) {
        if (call.count() == FIRST_ARGUMENT) {
            return command -> true;
        }
        if (call.count() == 5 && call.is(2, "FILTERBY")) {
            Bytes wanted = call.bytes(4);
            if (call.is(3, "ACLCAT")) {
                return command -> command.categories().stream().anyMatch(wanted::is);
            }
            if (call.is(3, "PATTERN")) {
                return command -> Glob.matchesIgnoringCase(wanted, Bytes.of(command.name()));
            }
            if (call.is(3, "MODULE")) {
                SystemServer server = SystemServer.of(call);
                Set<String> names = server.commandsOf(server.modules().stream()
                        .filter(module -> wanted.is(module.name()))
                        .map(RedisModule::bundleName)
                        .findFirst()
                        .orElse(wanted.toString()));
                return command -> names.contains(command.name());
            }
        }
        throw CommandException.syntax();
    }

    private static final Command DOCS = FAMILY.command("COMMAND DOCS", "[command-name...]")
            .summary("Returns the summary and arguments of the named commands, or of all.")
            .arity(-2)
            .flags(LOADING, STALE)
            .tips(Tip.UNORDERED)
            .handler(IntrospectionCommands::docs);

    private static void docs(Call call) {
        CommandTable table = SystemServer.of(call).commands();
        List<Command> commands = call.count() == FIRST_ARGUMENT
                ? table.all()
                : arguments(call).map(table::named).filter(Objects::nonNull).toList();
        new CommandDocs(table, call.reply()).writeAll(commands);
    }

    private static final Command GETKEYS = FAMILY.command("COMMAND GETKEYS", "command [arg...]")
            .summary("Returns the keys in a request.")
            .arity(-3)
            .flags(LOADING, STALE)
            .handler(call -> call.reply()
                    .bulks(keysOf(call).stream().map(RequestKey::name).toList()));

    private static final Command GETKEYSANDFLAGS = FAMILY.command("COMMAND GETKEYSANDFLAGS", "command [arg...]")
            .summary("Returns the keys in a request, and what it does to each.")
            .arity(-3)
            .flags(LOADING, STALE)
            .handler(IntrospectionCommands::getKeysAndFlags);

    private static void getKeysAndFlags(Call call) {
        List<RequestKey> uses = keysOf(call);
        Reply reply = call.reply();
        reply.array(uses.size());
        for (RequestKey use : uses) {
            reply.array(2);
            reply.bulk(use.name());
            CommandInfo.writeKeyFlags(reply, use.flags());
        }
    }

    private static List<RequestKey> keysOf(Call call) {
        return RequestKey.in(arguments(call).toList(), SystemServer.of(call).commands());
    }

    private static Stream<Bytes> arguments(Call call) {
        return IntStream.range(FIRST_ARGUMENT, call.count()).mapToObj(call::bytes);
    }
}
