package io.mortise.access;

import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_AUTH;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Secrets;
import io.mortise.api.session.Users;
import io.mortise.spi.session.SystemSession;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Supplier;

/** {@code AUTH} and the {@code ACL} subcommands that concern the client's own login. */
final class AuthCommands {

    private static final int DEFAULT_BITS = 256;
    private static final int MAX_BITS = 4096;

    private final Supplier<AccessControl> control;

    AuthCommands(Supplier<AccessControl> control) {
        this.control = control;
    }

    /** Begins the declaration of a subcommand of {@code ACL}. */
    static Command.Builder acl(String name, String syntax) {
        return Family.SERVER.command("ACL " + name, syntax).flags(NO_SCRIPT, LOADING, STALE);
    }

    List<Command> commands() {
        return List.of(
                Family.CONNECTION
                        .command("AUTH", "[username] password")
                        .summary("Logs in as a user, or as the default one.")
                        .arity(-2)
                        .flags(NO_SCRIPT, LOADING, STALE, FAST, NO_AUTH, ALLOW_BUSY)
                        .secrets(Secrets.from(1))
                        .handler(this::authenticate),
                acl("WHOAMI", "")
                        .summary("Returns the name of the connection's user.")
                        .arity(2)
                        .handler(call -> call.reply().bulk(SessionUsers.nameOf(SystemSession.of(call)))),
                acl("GENPASS", "[bits:integer]")
                        .summary("Returns a random password in hexadecimal digits, of 256 bits unless told otherwise.")
                        .arity(-2)
                        .handler(AuthCommands::generatePassword));
    }

    private void authenticate(Call call) {
        if (call.count() > 3) {
            throw CommandException.syntax();
        }
        if (call.count() == 2 && control.get().userTable.defaultUser().passwords.acceptsAny()) {
            throw new CommandException("ERR AUTH <password> called without any password configured for the default"
                    + " user. Are you sure your configuration is correct?");
        }
        Bytes name = call.count() == 2 ? Bytes.of(Users.DEFAULT) : call.bytes(1);
        control.get().aclGuard.logIn(call, name, call.bytes(call.count() - 1));
        call.reply().ok();
    }

    private static void generatePassword(Call call) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        long bits = call.count() == 3 ? call.integer(2) : DEFAULT_BITS;
        if (bits < 1 || bits > MAX_BITS) {
            throw new CommandException("ERR ACL GENPASS argument must be the number of bits for the output password,"
                    + " a positive number up to " + MAX_BITS);
        }
        int digits = (int) (bits + 3) / 4;
        byte[] random = new byte[(digits + 1) / 2];
        new SecureRandom().nextBytes(random);
        call.reply().bulk(HexFormat.of().formatHex(random).substring(0, digits));
    }
}
