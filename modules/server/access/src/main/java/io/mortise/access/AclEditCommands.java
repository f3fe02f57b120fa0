package io.mortise.access;

import static io.mortise.access.AuthCommands.acl;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LONG_RUNNING;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Secrets;
import io.mortise.api.command.Tip;
import io.mortise.api.session.Users;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code ACL} subcommands that change, load and save the users. */
final class AclEditCommands {

    private static final Logger LOG = LoggerFactory.getLogger(AclEditCommands.class);

    private final Supplier<AccessControl> control;

    AclEditCommands(Supplier<AccessControl> control) {
        this.control = control;
    }

    List<Command> commands() {
        return List.of(
                editing("SETUSER", "username [rule...]")
                        .summary("Creates a user or changes one, by all the rules or by none.")
                        .arity(-3)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::setUser),
                editing("DELUSER", "username...")
                        .summary("Deletes users, and closes their connections.")
                        .arity(-3)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::deleteUsers),
                editing("LOAD", "")
                        .summary("Replaces all users with those of the ACL file.")
                        .arity(2)
                        .flags(LONG_RUNNING)
                        .handler(this::load),
                editing("SAVE", "")
                        .summary("Writes all users to the ACL file.")
                        .arity(2)
                        .flags(LONG_RUNNING)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(this::save));
    }

    private static Command.Builder editing(String name, String syntax) {
        return acl(name, syntax).flags(ADMIN).scope(Scope.SERVER).secrets(Secrets.from(2));
    }

    private void setUser(Call call) {
        String fault = User.nameError(call.bytes(2));
        if (fault != null) {
            throw new CommandException("ERR " + fault);
        }
        String name = call.bytes(2).toString();
        RuleParser reader = control.get().reader();
        User before = control.get().userTable.named(name);
        List<String> rules = IntStream.range(3, call.count())
                .mapToObj(position -> Latin1.of(call.bytes(position)))
                .toList();
        try {
            control.get().put(reader.apply(before == null ? reader.newUser(name) : before, rules), call);
        } catch (RuleException e) {
            throw new CommandException(Latin1.bytes("ERR " + e.clientMessage()));
        }
        call.reply().ok();
    }

    private void deleteUsers(Call call) {
        Set<String> names = IntStream.range(2, call.count())
                .mapToObj(position -> call.bytes(position).toString())
                .collect(Collectors.toSet());
        if (names.contains(Users.DEFAULT)) {
            throw new CommandException("ERR The 'default' user cannot be removed");
        }
        call.reply().integer(control.get().remove(names, call));
    }

    private void load(Call call) {
        try {
            control.get().load(file(), call);
        } catch (IOException e) {
            throw new CommandException("ERR " + e.getMessage()
                    + " WARNING: ACL errors detected, no change to the previously active ACL rules was performed");
        }
        call.reply().ok();
    }

    private void save(Call call) {
        AclFile file = file();
        try {
            file.write(control.get().userTable.sorted(), call.server().settings());
        } catch (IOException e) {
            LOG.warn("Could not save the users to {}: {}", file.path(), FileErrors.describe(e));
            throw new CommandException("ERR There was an error trying to save the ACLs. Please check the server logs"
                    + " for more information");
        }
        call.reply().ok();
    }

    private AclFile file() {
        AclFile file = control.get().file();
        if (file == null) {
            throw new CommandException("ERR This Redis instance is not configured to use an ACL file. You may want to"
                    + " specify users via the ACL SETUSER command and then issue a CONFIG REWRITE (assuming you have a"
                    + " Redis configuration file set) in order to store users in the Redis configuration.");
        }
        return file;
    }
}
