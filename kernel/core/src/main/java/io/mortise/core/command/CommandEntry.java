package io.mortise.core.command;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import io.mortise.core.bundle.ContextLoader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A command in the table, with what the executor needs to know of it worked out once. */
public final class CommandEntry {

    /** The flags that ask for a check or a thread that other commands do without. */
    private static final List<Flag> SPECIAL_FLAGS = List.of(Flag.LONG_RUNNING, Flag.DEBUGGING, Flag.LOADS_CODE);

    private final Command command;
    private final Handler handler;
    private final String name;
    private final @Nullable CommandIndex subcommands;
    private final int onlyKey;
    private final boolean mayWrite;
    private final boolean routine;
    private final int elementPosition;

    /** The entry of a command that has no subcommands. */
    public CommandEntry(Command command) {
        this(command, null);
    }

    CommandEntry(Command command, @Nullable CommandIndex subcommands) {
        this(command, subcommands, command.name().substring(command.name().indexOf('|') + 1));
    }

    private CommandEntry(Command command, @Nullable CommandIndex subcommands, String name) {
        this.command = command;
        this.handler = inContext(command.handler());
        this.name = name;
        this.subcommands = subcommands;
        this.onlyKey = onlyKeyOf(command);
        this.elementPosition = onlyKey == 0 ? 0 : command.elementPosition();
        this.routine =
                command.hasFixedScope(Scope.KEYS) && SPECIAL_FLAGS.stream().noneMatch(command::has);
        this.mayWrite = command.has(Flag.WRITE)
                || command.keySpecs().stream().anyMatch(spec -> spec.flags().contains(KeyFlag.READ_WRITE));
    }

    public Command command() {
        return command;
    }

    /** The command's handler. That of a plug-in runs with the plug-in's {@link ContextLoader}. */
    public Handler handler() {
        return handler;
    }

    /** The position of the command's key if it always has just one there, else 0. */
    public int onlyKey() {
        return onlyKey;
    }

    /** Whether it is a write, or declares that it changes a key all the same, as a read that fills a cache does. */
    public boolean mayWrite() {
        return mayWrite;
    }

    /** Whether the command needs only the locks of its keys, and runs on the I/O thread. */
    boolean isRoutine() {
        return routine;
    }

    /** The position of the element that the command looks up in its only key, or 0. */
    int elementPosition() {
        return elementPosition;
    }

    CommandEntry under(String otherName) {
        return new CommandEntry(command, subcommands, otherName);
    }

    String name() {
        return name;
    }

    @Nullable
    CommandIndex subcommands() {
        return subcommands;
    }

    private static Handler inContext(Handler handler) {
        ClassLoader plugin = ContextLoader.of(handler);
        if (plugin == null) {
            return handler;
        }
        return call -> {
            try (ContextLoader unused = ContextLoader.enter(plugin)) {
                handler.handle(call);
            }
        };
    }

    private static int onlyKeyOf(Command command) {
        return command.keyFinder() instanceof KeySpec spec
                        && spec.begin() instanceof KeySpec.Index index
                        && spec.find() instanceof KeySpec.Range range
                        && range.last() == 0
                        && index.position() < Math.min(Math.abs(command.arity()), Byte.MAX_VALUE)
                        && !spec.flags().contains(KeyFlag.NOT_KEY)
                ? index.position()
                : 0;
    }
}
