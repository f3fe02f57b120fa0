package io.mortise.scripting;

import io.mortise.lua.runtime.LuaFunction;
import io.mortise.spi.command.CommandTable;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A compiled script or function. Safe on any thread. */
final class CompiledScript {
    private final ScriptKind kind;
    private final String name;
    private final LuaFunction code;
    private final @Nullable Set<ScriptFlag> flags;
    private final @Nullable String description;
    private final @Nullable List<CommandUse> commandUses;
    private volatile @Nullable Verdict verdict;
    private volatile boolean slow;

    /**
     * @param name a script's digest, or a function's name
     * @param flags null for a script without a shebang, of which nothing is known until it runs
     * @param commandUses every way in which it can run a command, or null if those are not known
     */
    CompiledScript(
            ScriptKind kind,
            String name,
            LuaFunction code,
            @Nullable Set<ScriptFlag> flags,
            @Nullable String description,
            @Nullable List<CommandUse> commandUses) {
        this.kind = kind;
        this.name = name;
        this.code = code;
        this.flags = flags;
        this.description = description;
        this.commandUses = commandUses;
    }

    /** Whether to run it on the I/O thread: unless its last run took long. */
    static boolean endsSoon(@Nullable CompiledScript script) {
        return script == null || !script.slow;
    }

    /** An unknown script is let through, so that it gets its own error. */
    static boolean allowsStale(@Nullable CompiledScript script) {
        return script == null || script.has(ScriptFlag.ALLOW_STALE);
    }

    ScriptKind kind() {
        return kind;
    }

    String name() {
        return name;
    }

    LuaFunction code() {
        return code;
    }

    @Nullable
    Set<ScriptFlag> flags() {
        return flags;
    }

    @Nullable
    String description() {
        return description;
    }

    boolean has(ScriptFlag flag) {
        return flags != null && flags.contains(flag);
    }

    boolean staysInOneSlot() {
        return flags != null && !has(ScriptFlag.ALLOW_CROSS_SLOT_KEYS);
    }

    boolean declaresWrites() {
        return flags != null && !has(ScriptFlag.NO_WRITES);
    }

    void noteRun(boolean tookLong) {
        if (slow != tookLong) {
            slow = tookLong;
        }
    }

    /** Whether the locks of {@code KEYS} are enough for it, with those commands. */
    boolean usesOnlyItsKeys(CommandTable commands) {
        if (commandUses == null) {
            return false;
        }
        Verdict known = verdict;
        if (known == null || !commands.equals(known.commands.get())) {
            known = new Verdict(
                    new WeakReference<>(commands), commandUses.stream().allMatch(use -> use.staysWithinKeys(commands)));
            verdict = known;
        }
        return known.usesOnlyItsKeys;
    }

    /** The reference is weak, because a table keeps the classes of plug-ins that have since been unloaded. */
    private record Verdict(WeakReference<CommandTable> commands, boolean usesOnlyItsKeys) {}
}
