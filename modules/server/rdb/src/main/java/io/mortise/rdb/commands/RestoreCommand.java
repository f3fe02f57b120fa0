package io.mortise.rdb.commands;

import static io.mortise.api.command.Flag.ASKING;
import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.rdb.Payload;
import io.mortise.spi.SystemServer;
import java.util.ArrayList;
import java.util.List;

/** {@code RESTORE}. The whole payload is checked before the key is touched. */
final class RestoreCommand {

    private static final long NOT_GIVEN = -1;

    private boolean replaces;
    private boolean absolute;
    private long idleSeconds = NOT_GIVEN;
    private long frequency = NOT_GIVEN;

    private RestoreCommand(Call call) {
        for (Options options = call.options(4); options.hasNext(); ) {
            if (options.accept("REPLACE")) {
                replaces = true;
            } else if (options.accept("ABSTTL")) {
                absolute = true;
            } else if (frequency == NOT_GIVEN && options.accept("IDLETIME", 1)) {
                idleSeconds = upTo(Long.MAX_VALUE, call.integer(options.next()), "IDLETIME value, must be >= 0");
            } else if (idleSeconds == NOT_GIVEN && options.accept("FREQ", 1)) {
                frequency = upTo(255, call.integer(options.next()), "FREQ value, must be >= 0 and <= 255");
            } else {
                throw CommandException.syntax();
            }
        }
    }

    static List<Command> commands() {
        return List.of(
                declare("RESTORE")
                        .summary("Creates a key from what DUMP returned.")
                        .handler(call -> new RestoreCommand(call).run(call)),
                declare("RESTORE-ASKING")
                        .summary("Like RESTORE, in the form in which a cluster node sends a key whose slot is moving.")
                        .flags(ASKING)
                        .handler(call -> new RestoreCommand(call).run(call)));
    }

    private static Command.Builder declare(String name) {
        return Family.GENERIC
                .command(
                        name,
                        "key ttl:integer payload [REPLACE] [ABSTTL] [IDLETIME seconds:integer] [FREQ frequency:integer]")
                .arity(-4)
                .flags(WRITE, DENY_OOM, ONE_CHANGE)
                .categories("dangerous")
                .keys(KeySpec.at(1, OVERWRITE, UPDATE));
    }

    private void run(Call call) {
        Keyspace keyspace = call.keyspace();
        Key key = call.key(1);
        if (!replaces && keyspace.exists(key)) {
            throw new CommandException("BUSYKEY Target key name already exists.");
        }
        long ttl = upTo(Long.MAX_VALUE, call.integer(2), "TTL value, must be >= 0");
        Payload payload = check(call);
        long expiresAt = ttl == 0 ? Expiry.NEVER : absolute ? ttl : after(call.now(), ttl);
        payload.requireRoom(keyspace, key);
        keyspace.delete(key);
        if (expiresAt == Expiry.NEVER || !call.isPast(expiresAt)) {
            fill(call, payload, expiresAt);
            if (idleSeconds != NOT_GIVEN) {
                keyspace.setIdleSeconds(key, idleSeconds);
            } else if (frequency != NOT_GIVEN) {
                keyspace.setUseCount(key, (int) frequency);
            }
            keyspace.announce(key, EventClass.GENERIC, "restore");
        }
        call.reply().ok();
    }

    /** The refusal of a primary's or an AOF's payload ends up in the log, where the request is not at hand. */
    private static Payload check(Call call) {
        Bytes payload = call.bytes(3);
        try {
            return Payload.check(payload, SystemServer.of(call)::dataType);
        } catch (CommandException e) {
            if (!call.isRepeat() || payload.isEmpty()) {
                throw e;
            }
            throw CommandException.quoting(
                    e.getMessage() + " (key '%s', type " + Byte.toUnsignedInt(payload.at(0)) + ")", call.bytes(1));
        }
    }

    /** A store that runs full halfway keeps no part of the value. */
    private void fill(Call call, Payload payload, long expiresAt) {
        Key key = call.key(1);
        Runnable restore = () -> payload.restore(call.keyspace(), key, expiresAt);
        try {
            if (payload.isExpiringHash()) {
                restore.run(); // Its fields are journalled one by one, which every replica understands.
            } else if (payload.isNewerStream()) {
                // The oldest form that holds the stream is known only once it is restored. Until then the key is
                // absent.
                call.journalAs(List.of(Bytes.of("DEL"), key.name()), restore);
                Bytes oldest =
                        Payload.write(ValueType.STREAM, call.keyspace().stream(key), true, SystemServer.of(call));
                call.journalAs(request(key, oldest, expiresAt), () -> {});
            } else {
                call.journalAs(request(key, payload.portable(), expiresAt), restore);
            }
        } catch (RuntimeException e) {
            call.keyspace().delete(key);
            throw e;
        }
    }

    /**
     * The request for the journal. No other commands can rebuild all that a payload holds, such as when a stream's consumers
     * were last seen.
     */
    private List<Bytes> request(Key key, Bytes payload, long expiresAt) {
        List<Bytes> request = new ArrayList<>(
                List.of(Bytes.of("RESTORE"), key.name(), Bytes.of(expiresAt == Expiry.NEVER ? 0 : expiresAt), payload));
        if (replaces) {
            request.add(Bytes.of("REPLACE"));
        }
        if (expiresAt != Expiry.NEVER) {
            request.add(Bytes.of("ABSTTL"));
        }
        return request;
    }

    private static long after(long now, long ttl) {
        if (ttl > Long.MAX_VALUE - now) {
            throw new CommandException("ERR invalid expire time in 'restore' command");
        }
        return now + ttl;
    }

    private static long upTo(long most, long value, String complaint) {
        if (value < 0 || value > most) {
            throw new CommandException("ERR Invalid " + complaint);
        }
        return value;
    }
}
