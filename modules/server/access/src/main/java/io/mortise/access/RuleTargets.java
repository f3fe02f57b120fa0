package io.mortise.access;

import io.mortise.access.RuleException.Fault;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.spi.command.CommandTable;
import io.mortise.spi.command.UnsupportedCommands;
import java.util.List;
import java.util.stream.Stream;

/** The commands and categories that rules may name. Rules use a command's declared name, even if it was renamed. */
final class RuleTargets {

    private final CommandTable table;

    RuleTargets(CommandTable table) {
        this.table = table.declared();
    }

    /** Redis's categories, then those of plug-ins. */
    List<String> categories() {
        return Stream.concat(
                        Command.STANDARD_CATEGORIES.stream(),
                        commands().flatMap(command -> command.categories().stream()))
                .map(Latin1::lowerCase)
                .distinct()
                .toList();
    }

    List<Command> commandsIn(String category) {
        return commands()
                .filter(command -> CommandRules.isIn(command, category))
                .toList();
    }

    /**
     * Rejects a lower-case rule that names no command or category of Mortise or Redis, since a misspelt ban protects
     * nothing.
     */
    void check(String rule) {
        String name = rule.substring(1);
        if (UnsupportedCommands.NAMES.contains(name)) {
            return;
        }
        int bar = name.lastIndexOf('|');
        if (name.startsWith("@")) {
            String category = name.substring(1);
            require(Command.STANDARD_CATEGORIES.contains(category)
                    || categories().contains(category));
        } else if (rule.startsWith("-") || bar < 0) {
            named(name);
        } else {
            Command command = named(name.substring(0, bar));
            if (command.name().contains("|")) {
                throw new RuleException(Fault.ARGUMENT_OF_SUBCOMMAND);
            }
            if (name.endsWith("|")) {
                throw new RuleException(Fault.SYNTAX);
            }
            // Redis's DEBUG has no declared subcommands, so rules that were written for it may name any.
            if (!table.subcommands(command).isEmpty() && !command.has(Flag.DEBUGGING)) {
                named(name);
            }
        }
    }

    private Stream<Command> commands() {
        return table.all().stream()
                .flatMap(command -> Stream.concat(Stream.of(command), table.subcommands(command).stream()));
    }

    private Command named(String name) {
        Command command = table.named(Latin1.bytes(name));
        if (command == null) {
            throw new RuleException(Fault.UNKNOWN_COMMAND);
        }
        return command;
    }

    private static void require(boolean known) {
        if (!known) {
            throw new RuleException(Fault.UNKNOWN_COMMAND);
        }
    }
}
