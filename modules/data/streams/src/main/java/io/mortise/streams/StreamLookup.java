package io.mortise.streams;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamValue;
import org.jspecify.annotations.Nullable;

/** Opens the stream and the group that a request names, and throws Redis's error if one is missing. */
final class StreamLookup {
    static final String NO_KEY_OR_GROUP = "NOGROUP No such key '%s' or consumer group '%s'";

    private StreamLookup() {}

    /** Returns the stream at the position, or null if the key does not exist. An empty stream does exist. */
    static @Nullable StreamValue streamOrNull(Call call, int position) {
        Key key = call.key(position);
        StreamValue stream = call.keyspace().stream(key);
        return !stream.isEmpty() || call.keyspace().exists(key) ? stream : null;
    }

    static StreamValue stream(Call call, int position) {
        StreamValue stream = streamOrNull(call, position);
        if (stream == null) {
            throw CommandException.noSuchKey();
        }
        return stream;
    }

    /** Returns the group of a request of the form {@code COMMAND key group}. */
    static ConsumerGroup group(Call call, StreamValue stream) {
        ConsumerGroup group = stream.group(call.bytes(2));
        if (group == null) {
            throw CommandException.quoting(NO_KEY_OR_GROUP, call.bytes(1), call.bytes(2));
        }
        return group;
    }

    /** Returns the group of a request of the form {@code COMMAND SUBCOMMAND key group}. The key must exist. */
    static ConsumerGroup groupOfSubcommand(Call call, StreamValue stream) {
        ConsumerGroup group = stream.group(call.bytes(3));
        if (group == null) {
            throw CommandException.quoting(
                    "NOGROUP No such consumer group '%s' for key name '%s'", call.bytes(3), call.bytes(2));
        }
        return group;
    }
}
