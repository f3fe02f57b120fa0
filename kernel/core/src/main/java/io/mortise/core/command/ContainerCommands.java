package io.mortise.core.command;

import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Derives what a group of subcommands leaves undeclared: their container, and its help. */
final class ContainerCommands {

    private ContainerCommands() {}

    static CommandEntry entry(String name, @Nullable Command declared, List<Command> members) {
        List<Command> all = new ArrayList<>(members);
        all.sort(Comparator.comparing(Command::name));
        Family family = all.get(0).family();
        if (all.stream().noneMatch(member -> member.name().equals(name + "|help"))) {
            all.add(help(family, name, all));
        }
        CommandIndex subcommands =
                new CommandIndex(all.stream().map(CommandEntry::new).toList());
        return new CommandEntry(declared != null ? declared : container(family, name), subcommands);
    }

    /** A request of two words goes to a subcommand and a shorter one fails the arity, so the handler is a backstop. */
    private static Command container(Family family, String name) {
        return Family.of(family.name())
                .command(name, "")
                .summary("Groups the " + name.toUpperCase(Locale.ROOT) + " subcommands.")
                .arity(-2)
                .handler(call -> {
                    throw CommandException.wrongArity(call.command());
                });
    }

    private static Command help(Family family, String name, List<Command> members) {
        return family.command(name + " help", "")
                .summary("Lists the subcommands.")
                .arity(2)
                .flags(Flag.LOADING, Flag.STALE)
                .handler(call -> {
                    call.reply().array(1 + 2L * members.size());
                    call.reply()
                            .status(name.toUpperCase(Locale.ROOT) + " <subcommand> [<argument> ...]. Subcommands are:");
                    for (Command member : members) {
                        String word = member.name().substring(name.length() + 1).toUpperCase(Locale.ROOT);
                        call.reply().status((word + " " + member.syntax().replaceAll(":[a-z-]+", "")).strip());
                        call.reply().status("    " + member.summary());
                    }
                });
    }
}
