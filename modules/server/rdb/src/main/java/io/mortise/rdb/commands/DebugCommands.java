package io.mortise.rdb.commands;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyDetails;
import io.mortise.api.value.Expiry;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The subcommands of {@code DEBUG} that failover tests and tools use. */
final class DebugCommands {

    private static final Logger LOG = LoggerFactory.getLogger(DebugCommands.class);

    /** What a {@code DUMP} payload has around the value: its type, the RDB version and a checksum. */
    private static final int PAYLOAD_FRAME_BYTES = 1 + 2 + 8;

    private DebugCommands() {}

    static List<Command> commands() {
        return List.of(
                DigestCommands.debug("DEBUG SLEEP", "seconds:double")
                        .summary("Holds up every client for that long, as in a failover drill.")
                        .arity(3)
                        .flags(Flag.LONG_RUNNING)
                        .handler(DebugCommands::sleep),
                DigestCommands.debug("DEBUG OBJECT", "name")
                        .summary("Describes a key's encoding, its size in an RDB file, and its idle time.")
                        .arity(3)
                        .flags(Flag.LONG_RUNNING)
                        .handler(DebugCommands::describe),
                Family.SERVER
                        .command("DEBUG POPULATE", "count:integer [prefix [size:integer]]")
                        .summary("Creates the strings key:0, key:1 and so on, and leaves alone those that exist.")
                        .arity(-3)
                        .flags(Flag.WRITE, Flag.DENY_OOM, Flag.ADMIN, Flag.NO_SCRIPT, Flag.DEBUGGING, Flag.LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .handler(DebugCommands::populate),
                DigestCommands.debug("DEBUG LOG", "message")
                        .summary("Writes a line to the server's log.")
                        .arity(3)
                        .handler(call -> {
                            LOG.warn("DEBUG LOG: {}", call.bytes(2));
                            call.reply().ok();
                        }));
    }

    private static void sleep(Call call) {
        try {
            TimeUnit.NANOSECONDS.sleep((long) (call.decimal(2) * 1e9));
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
        call.reply().ok();
    }

    /** Tools split the line at spaces and colons, and expect it to begin as Redis's does. Values have no address here. */
    private static void describe(Call call) {
        Key key = call.key(call.bytes(2));
        KeyDetails details = call.keyspace().details(key);
        if (details == null) {
            throw new CommandException("ERR no such key");
        }
        int length = requireNonNull(DumpCommand.payload(call, key)).length() - PAYLOAD_FRAME_BYTES;
        String use = details.isCounted() ? " lfu_freq:" : " lru_seconds_idle:";
        // Reading the value has counted as a use, which would spoil the next answer.
        if (details.isCounted()) {
            call.keyspace().setUseCount(key, details.use());
        } else {
            call.keyspace().setIdleSeconds(key, details.use());
        }
        call.reply()
                .status("Value at:0x0 refcount:1 encoding:" + details.encoding() + " serializedlength:" + length + use
                        + details.use());
    }

    private static void populate(Call call) {
        if (call.count() > 5) {
            throw CommandException.syntax();
        }
        if (call.server().isClustered()) {
            throw new CommandException("ERR DEBUG POPULATE is not allowed in cluster mode");
        }
        long count = call.integerIn(2, 0, Long.MAX_VALUE);
        byte[] prefix = (call.count() > 3 ? call.bytes(3) : Bytes.of("key")).toArray();
        int size = call.count() > 4
                ? (int) call.integerIn(4, 0, call.server().settings().maxStringLength())
                : 0;
        for (long number = 0; number < count; number++) {
            byte[] suffix = Bytes.of(":" + number).toArray();
            Key key = call.key(Bytes.wrap(ByteBuffer.allocate(prefix.length + suffix.length)
                    .put(prefix)
                    .put(suffix)
                    .array()));
            if (!call.keyspace().exists(key)) {
                byte[] value = Bytes.of("value:" + number).toArray();
                call.keyspace().set(key, Bytes.wrap(size == 0 ? value : Arrays.copyOf(value, size)), Expiry.NEVER);
            }
        }
        call.reply().ok();
    }
}
