package io.mortise.spi.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable table of the served commands. When bundles come or go, the kernel replaces the whole table. */
public interface CommandTable {

    /** Returns the top-level commands, including containers, sorted by name. */
    List<Command> all();

    /** Returns a container's subcommands, sorted by name. Returns an empty list for any other command. */
    List<Command> subcommands(Command container);

    /** Returns the command with that {@link Command#name()}, ignoring case, or null. */
    @Nullable
    Command named(Bytes name);

    /** Returns the command or subcommand that a request names, or null. The arity is not checked. */
    @Nullable
    Command resolve(Arguments request);

    /** Returns the table without the effect of {@code rename-command}: every command, under its declared name. */
    CommandTable declared();
}
