package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Intent;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A flag that a script or function declares. All but the first concern memory limits, replicas and clusters. */
enum ScriptFlag {
    NO_WRITES,
    ALLOW_OOM,
    ALLOW_STALE,
    NO_CLUSTER,
    ALLOW_CROSS_SLOT_KEYS;

    static Optional<ScriptFlag> named(Bytes name) {
        return Stream.of(values()).filter(trait -> name.is(trait.label())).findFirst();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** What a program's flags, or the lack of a shebang, say about its writes. */
    static Intent intent(@Nullable Set<ScriptFlag> flags) {
        if (flags == null) {
            return Intent.UNKNOWN;
        }
        return flags.contains(NO_WRITES) ? Intent.READS : Intent.WRITES;
    }
}
