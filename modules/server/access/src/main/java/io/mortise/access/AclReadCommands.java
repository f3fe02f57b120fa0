package io.mortise.access;

import static io.mortise.access.AuthCommands.acl;
import static io.mortise.api.command.Flag.ADMIN;

import io.mortise.access.Denial.Reason;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Secrets;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@code ACL} subcommands that show the users, their permissions and the log of denials. */
final class AclReadCommands {

    private static final int DEFAULT_LOG_ENTRIES = 10;

    private final Supplier<AccessControl> control;

    AclReadCommands(Supplier<AccessControl> control) {
        this.control = control;
    }

    List<Command> commands() {
        return Stream.concat(onUsers(), onPermissions()).toList();
    }

    private Stream<Command> onUsers() {
        return Stream.of(
                acl("USERS", "")
                        .summary("Returns the names of the users.")
                        .arity(2)
                        .flags(ADMIN)
                        .handler(call -> list(call, user -> Bytes.of(user.name))),
                acl("LIST", "")
                        .summary("Returns each user as a line of the ACL file.")
                        .arity(2)
                        .flags(ADMIN)
                        .handler(call -> list(call, User::line)),
                acl("GETUSER", "username")
                        .summary("Returns a user's flags, password hashes and rules.")
                        .arity(3)
                        .flags(ADMIN)
                        .secrets(Secrets.from(2))
                        .handler(this::getUser));
    }

    private void list(Call call, Function<User, Bytes> text) {
        call.reply().bulks(control.get().userTable.sorted().stream().map(text).toList());
    }

    private void getUser(Call call) {
        User user = control.get().userTable.named(call.bytes(2).toString());
        Reply reply = call.reply();
        if (user == null) {
            reply.nil();
            return;
        }
        reply.map(6);
        reply.bulk("flags");
        reply.set(user.flags().size());
        user.flags().forEach(reply::bulk);
        reply.bulk("passwords");
        reply.bulks(user.passwords.hashes().stream().map(Bytes::of).toList());
        writeFields(reply, user.root());
        reply.bulk("selectors");
        reply.array(user.addedSelectors().size());
        for (Selector selector : user.addedSelectors()) {
            reply.map(3);
            writeFields(reply, selector);
        }
    }

    private static void writeFields(Reply reply, Selector selector) {
        reply.bulk("commands");
        reply.bulk(Latin1.bytes(selector.commands.describe()));
        reply.bulk("keys");
        reply.bulk(Latin1.bytes(selector.keys.describe()));
        reply.bulk("channels");
        reply.bulk(Latin1.bytes(selector.channels.describe()));
    }

    private Stream<Command> onPermissions() {
        return Stream.of(
                acl("CAT", "[category]")
                        .summary("Returns the categories, or the commands in one.")
                        .arity(-2)
                        .handler(AclReadCommands::categories),
                acl("DRYRUN", "username command [arg...]")
                        .summary("Tells whether a user may run a request, without running it.")
                        .arity(-4)
                        .flags(ADMIN)
                        .secrets(Secrets.from(4))
                        .handler(this::dryRun),
                acl("LOG", "[count:integer | RESET]")
                        .summary("Returns the latest refused requests and logins, or forgets them.")
                        .arity(-2)
                        .flags(ADMIN)
                        .handler(this::log));
    }

    private static void categories(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        RuleTargets ruleTargets = new RuleTargets(SystemServer.of(call).commands());
        Stream<String> names = ruleTargets.categories().stream();
        if (call.count() == 3) {
            String category = names.filter(call.bytes(2)::is)
                    .findAny()
                    .orElseThrow(() -> CommandException.quoting("ERR Unknown category '%s'", call.bytes(2)));
            names = ruleTargets.commandsIn(category).stream().map(Command::name);
        }
        call.reply().bulks(names.map(Bytes::of).toList());
    }

    private void dryRun(Call call) {
        User user = control.get().userTable.named(call.bytes(2).toString());
        if (user == null) {
            throw CommandException.quoting("ERR User '%s' not found", call.bytes(2));
        }
        Arguments request = Arguments.of(
                IntStream.range(3, call.count()).mapToObj(call::bytes).toList());
        Command command = SystemServer.of(call).commands().resolve(request);
        if (command == null) {
            throw CommandException.quoting("ERR Command '%s' not found", call.bytes(3));
        }
        if (!command.accepts(request.count())) {
            throw CommandException.wrongArity(command);
        }
        Denial denial = user.denial(command, request);
        if (denial == null) {
            call.reply().ok();
        } else if (denial.reason() == Reason.COMMAND) {
            call.reply().bulk(AclGuard.mayNotRun(user, command));
        } else {
            String object = Latin1.of(denial.object(command, request));
            call.reply()
                    .bulk(Latin1.bytes("User " + Latin1.fromText(user.name) + " has no permissions to access the '"
                            + object + "' " + denial.reason().text));
        }
    }

    private void log(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        DenialLog log = control.get().log;
        if (call.count() == 3 && call.is(2, "RESET")) {
            log.clear();
            call.reply().ok();
            return;
        }
        List<DenialLog.Entry> entries = log.newest(call.count() == 3 ? call.integer(2) : DEFAULT_LOG_ENTRIES);
        call.reply().array(entries.size());
        entries.forEach(entry -> entry.write(call.reply(), call.now()));
    }
}
