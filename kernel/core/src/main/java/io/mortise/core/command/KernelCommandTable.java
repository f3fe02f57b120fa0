package io.mortise.core.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.spi.command.CommandTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command table. */
public final class KernelCommandTable implements CommandTable {

    /** How much of a client's text an error repeats. */
    private static final int QUOTE_LIMIT = 128;

    private final CommandIndex entries;
    private final KernelCommandTable declared;
    private final KernelCommandTable forWorkers;

    /** A table of commands with distinct names. */
    public KernelCommandTable(Collection<Command> commands) {
        this(entriesOf(commands), null, null);
    }

    private KernelCommandTable(
            Collection<CommandEntry> entries,
            @Nullable KernelCommandTable declared,
            @Nullable KernelCommandTable forWorkers) {
        this.entries = new CommandIndex(entries);
        this.declared = declared == null ? this : declared;
        this.forWorkers = forWorkers == null ? this : forWorkers;
    }

    /** The table that clients see after the renames, in order. One whose command is absent does nothing. */
    public KernelCommandTable renamed(List<Rename> renames) {
        if (renames.isEmpty()) {
            return this;
        }
        Map<String, CommandEntry> byName = new HashMap<>();
        entries.all().forEach(entry -> byName.put(entry.name(), entry));
        for (Rename rename : renames) {
            CommandEntry entry = byName.remove(rename.from());
            if (entry != null && !rename.to().isEmpty()) {
                byName.put(rename.to(), entry.under(rename.to()));
            }
        }
        Map<String, CommandEntry> byEitherName = new HashMap<>(byName);
        entries.all().forEach(entry -> byEitherName.put(entry.name(), entry));
        return new KernelCommandTable(byName.values(), this, new KernelCommandTable(byEitherName.values(), this, null));
    }

    /**
     * The table for replaying a journal. Mortise's has the declared names; one from a Redis with the same renames has
     * the new ones.
     */
    public KernelCommandTable forWorkers() {
        return forWorkers;
    }

    @Override
    public KernelCommandTable declared() {
        return declared;
    }

    private static List<CommandEntry> entriesOf(Collection<Command> commands) {
        Map<String, Command> topLevel = new HashMap<>();
        Map<String, List<Command>> byContainer = new HashMap<>();
        for (Command command : commands) {
            int bar = command.name().indexOf('|');
            if (bar < 0) {
                topLevel.put(command.name(), command);
            } else {
                byContainer
                        .computeIfAbsent(command.name().substring(0, bar), name -> new ArrayList<>())
                        .add(command);
            }
        }
        List<CommandEntry> all = new ArrayList<>();
        byContainer.forEach((name, members) -> all.add(ContainerCommands.entry(name, topLevel.remove(name), members)));
        topLevel.values().forEach(command -> all.add(new CommandEntry(command)));
        return all;
    }

    /** The entry that the request names, whatever its arity. */
    public @Nullable CommandEntry find(Arguments request) {
        CommandEntry entry = entries.find(request.bytes(0));
        CommandIndex subcommands = entry == null ? null : entry.subcommands();
        return subcommands == null || request.count() < 2 ? entry : subcommands.find(request.bytes(1));
    }

    /** The entry of that name, which may be that of a container of subcommands. */
    @Nullable
    CommandEntry findTopLevel(Bytes name) {
        return entries.find(name);
    }

    /** The error for a request that has no entry. */
    public CommandException unknown(Arguments request) {
        Bytes name = quote(request.bytes(0), QUOTE_LIMIT);
        if (entries.find(request.bytes(0)) != null) {
            Bytes container = Bytes.of(name.toString().toUpperCase(Locale.ROOT));
            return CommandException.quoting(
                    "ERR unknown subcommand '%s'. Try %s HELP.", quote(request.bytes(1), QUOTE_LIMIT), container);
        }
        List<Bytes> arguments = new ArrayList<>(List.of(name));
        for (int position = 1, room = QUOTE_LIMIT; position < request.count() && room > 0; position++) {
            arguments.add(quote(request.bytes(position), room));
            room -= arguments.get(position).length() + "'' ".length();
        }
        String template = "ERR unknown command '%s', with args beginning with: " + "'%s' ".repeat(arguments.size() - 1);
        return CommandException.quoting(template, arguments.toArray(Bytes[]::new));
    }

    @Override
    public List<Command> all() {
        return entries.commands();
    }

    @Override
    public List<Command> subcommands(Command container) {
        CommandEntry entry = declared.entries.find(Bytes.of(container.name()));
        CommandIndex subcommands = entry == null ? null : entry.subcommands();
        return subcommands == null ? List.of() : subcommands.commands();
    }

    @Override
    public @Nullable Command named(Bytes name) {
        int bar = name.indexOf('|', 0);
        List<Bytes> arguments =
                bar < 0 ? List.of(name) : List.of(name.slice(0, bar), name.slice(bar + 1, name.length()));
        Command command = resolve(Arguments.of(arguments));
        return command != null && (bar < 0 || command.name().contains("|")) ? command : null;
    }

    @Override
    public @Nullable Command resolve(Arguments request) {
        CommandEntry entry = find(request);
        return entry == null ? null : entry.command();
    }

    /** Redis cuts a quoted argument at its first zero byte. */
    private static Bytes quote(Bytes argument, int limit) {
        Bytes start = argument.slice(0, Math.min(argument.length(), limit));
        int zero = start.indexOf(0, 0);
        return zero < 0 ? start : start.slice(0, zero);
    }
}
