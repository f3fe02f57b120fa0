package io.mortise.replication;

import io.mortise.api.command.CommandException;
import io.mortise.api.setting.Format;
import java.util.List;

/**
 * What a snapshot holds. {@code redis-cli --functions-rdb} asks for the functions, and {@code --replica} for nothing.
 */
enum SnapshotContent {
    EVERYTHING,
    FUNCTIONS,
    NOTHING;

    /** Reads the value of {@code REPLCONF rdb-filter-only}, which lists what to include. */
    static SnapshotContent ofFilter(String filter) {
        List<String> parts = Format.words().parse(filter);
        for (String part : parts) {
            if (!part.equalsIgnoreCase("functions")) {
                throw new CommandException("ERR Unsupported rdb-filter-only option: " + part);
            }
        }
        return parts.isEmpty() ? NOTHING : FUNCTIONS;
    }
}
