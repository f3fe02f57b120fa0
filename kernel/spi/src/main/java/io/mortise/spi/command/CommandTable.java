package io.mortise.spi.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands served at one moment. It never changes; the kernel swaps in another. */
public interface CommandTable {

    /** The top-level commands, containers included, by name. */
    List<Command> all();

    /** The subcommands of a container, by name; for any other command, none. */
    List<Command> subcommands(Command container);

    /** The command of that {@link Command#name() name}, in either letter case. */
    @Nullable
    Command named(Bytes name);

    /** The command or subcommand that a request names, whatever its arity. */
    @Nullable
    Command resolve(Arguments request);

    /** The same without {@code rename-command}: every command is there, under the name that it was declared with. */
    CommandTable declared();
}
