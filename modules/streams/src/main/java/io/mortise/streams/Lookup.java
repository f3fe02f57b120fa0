package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the stream and the group that a request names, or the error for their absence. */
final class Lookup {
    private Lookup() {}

    /** The stream at the position, or null if the key does not exist, which for a stream differs from being empty. */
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

    /** The group of a command that starts with a key and a group. */
    static ConsumerGroup group(Call call, StreamValue stream) {
        ConsumerGroup group = stream.group(call.bytes(2));
        if (group == null) {
            throw new CommandException(noKeyOrGroup(call.bytes(1), call.bytes(2)));
        }
        return group;
    }

    /** The group of a subcommand that starts with a key, which exists, and a group. */
    static ConsumerGroup groupOfSubcommand(Call call, StreamValue stream) {
        ConsumerGroup group = stream.group(call.bytes(3));
        if (group == null) {
            throw new CommandException("NOGROUP No such consumer group " + quoted(call.bytes(3)) + " for key name "
                    + quoted(call.bytes(2)));
        }
        return group;
    }

    static String noKeyOrGroup(Bytes key, Bytes group) {
        return "NOGROUP No such key " + quoted(key) + " or consumer group " + quoted(group);
    }

    /** A word for an error, where as in Redis it ends at its first zero byte. */
    static String quoted(Bytes word) {
        int zero = word.indexOf(0, 0);
        return "'" + (zero < 0 ? word : word.slice(0, zero)) + "'";
    }

    /** The error for a subcommand's options. */
    static CommandException badSubcommand(Call call) {
        return new CommandException("ERR unknown subcommand or wrong number of arguments for '" + call.bytes(1)
                + "'. Try " + call.bytes(0).toString().toUpperCase(Locale.ROOT) + " HELP.");
    }
}
