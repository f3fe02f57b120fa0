package io.mortise.rdb.commands;

import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.setting.Setting;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.rdb.Payload;
import io.mortise.spi.SystemServer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code DUMP}. */
final class DumpCommand {

    private DumpCommand() {}

    static List<Command> commands() {
        return List.of(Family.GENERIC
                .command("DUMP", "key")
                .summary("Returns a key's value in the form that RESTORE takes.")
                .arity(2)
                .flags(READ_ONLY)
                .keys(KeySpec.at(1, READ, ACCESS))
                .tips(Tip.NONDETERMINISTIC)
                .handler(call -> call.reply().bulkOrNil(payload(call, call.key(1)))));
    }

    /** The key's payload, or null if it does not exist. */
    static @Nullable Bytes payload(Call call, Key key) {
        ValueType type = call.keyspace().type(key);
        if (type == null) {
            return null;
        }
        Setting<?> compression = call.server().settings().find("rdbcompression");
        boolean compresses = compression == null || compression.get().equals(true);
        return Payload.write(type, value(call.keyspace(), key, type), compresses, SystemServer.of(call));
    }

    static Value value(Keyspace keyspace, Key key, ValueType type) {
        return switch (type) {
            case STRING -> keyspace.string(key);
            case LIST -> keyspace.list(key);
            case SET -> keyspace.members(key);
            case SORTED_SET -> keyspace.sortedSet(key);
            case HASH -> keyspace.hash(key);
            case STREAM -> keyspace.stream(key);
            case MODULE -> keyspace.moduleValue(key);
        };
    }
}
