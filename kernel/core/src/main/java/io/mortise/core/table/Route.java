package io.mortise.core.table;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import org.jspecify.annotations.Nullable;

/** A command in the table, with what dispatch needs to know of it worked out once. */
public final class Route {

    private final Command command;
    private final String word;
    private final @Nullable Routes subcommands;
    private final int onlyKey;
    private final boolean mayWrite;

    /** The route of a command that has no subcommands. */
    public Route(Command command) {
        this(command, null);
    }

    Route(Command command, @Nullable Routes subcommands) {
        this(command, subcommands, command.name().substring(command.name().indexOf('|') + 1));
    }

    private Route(Command command, @Nullable Routes subcommands, String word) {
        this.command = command;
        this.word = word;
        this.subcommands = subcommands;
        this.onlyKey = onlyKeyOf(command);
        this.mayWrite = command.has(Flag.WRITE)
                || command.keySpecs().stream().anyMatch(spec -> spec.flags().contains(KeyFlag.READ_WRITE));
    }

    public Command command() {
        return command;
    }

    /** The position of the command's key if it always has just one there, else 0. */
    public int onlyKey() {
        return onlyKey;
    }

    /** Whether it is a write, or declares that it changes a key all the same, as a read that fills a cache does. */
    public boolean mayWrite() {
        return mayWrite;
    }

    Route under(String otherWord) {
        return new Route(command, subcommands, otherWord);
    }

    String word() {
        return word;
    }

    @Nullable
    Routes subcommands() {
        return subcommands;
    }

    private static int onlyKeyOf(Command command) {
        return command.keyFinder() instanceof KeySpec spec
                        && spec.begin() instanceof KeySpec.Index index
                        && spec.find() instanceof KeySpec.Range range
                        && range.last() == 0
                        && index.position() < Math.abs(command.arity())
                        && !spec.flags().contains(KeyFlag.NOT_KEY)
                ? index.position()
                : 0;
    }
}
