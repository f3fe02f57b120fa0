package io.mortise.spi.command;

import io.mortise.api.command.Command;
import java.util.Set;

/**
 * The commands of Redis 8.8 and Valkey 9.1 that Mortise lacks. ACL rules and {@code rename-command} may name them, and
 * then apply to a plug-in that adds such a command. Any other unknown name is refused, because it may be a typo in a
 * rule that was meant to forbid a command.
 */
public final class UnsupportedCommands {

    /** The names, in the form of {@link Command#name()}. */
    public static final Set<String> NAMES = Set.of("""
            client|import-source cluster|syncslots
            module|loadex pfdebug pfselftest script|debug
            """.split("\\s+"));

    private UnsupportedCommands() {}
}
