package io.mortise.scripting;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A compiled script or function.
 *
 * @param name a script's digest, or a function's name
 * @param reference what the interpreter knows it by
 * @param flags null for a script without a shebang, of which nothing is known until it runs
 */
record CompiledScript(
        ScriptKind kind,
        String name,
        int reference,
        @Nullable Set<ScriptFlag> flags,
        @Nullable String description) {

    boolean promisesNoWrites() {
        return flags != null && flags.contains(ScriptFlag.NO_WRITES);
    }

    boolean forbidsCluster() {
        return flags != null && flags.contains(ScriptFlag.NO_CLUSTER);
    }

    boolean staysInOneSlot() {
        return flags != null && !flags.contains(ScriptFlag.ALLOW_CROSS_SLOT_KEYS);
    }

    boolean allowsOom() {
        return flags != null && flags.contains(ScriptFlag.ALLOW_OOM);
    }

    boolean declaresWrites() {
        return flags != null && !flags.contains(ScriptFlag.NO_WRITES);
    }
}
