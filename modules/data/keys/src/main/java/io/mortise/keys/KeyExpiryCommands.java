package io.mortise.keys;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import java.util.List;
import java.util.Set;

/** The commands that set, read and remove a key's expiry time. */
final class KeyExpiryCommands {

    private static final long SECONDS = 1000;
    private static final long MILLISECONDS = 1;

    /** The origin of an absolute time. The origin of a time to live is the current time. */
    private static final long EPOCH = 0;

    private KeyExpiryCommands() {}

    static List<Command> commands() {
        return List.of(EXPIRE, PEXPIRE, EXPIREAT, PEXPIREAT, TTL, PTTL, EXPIRETIME, PEXPIRETIME, PERSIST);
    }

    private static final Command EXPIRE = setter("EXPIRE", "seconds:integer")
            .summary("Makes a key expire after some seconds.")
            .handler(call -> expire(call, call.now(), SECONDS));

    private static final Command PEXPIRE = setter("PEXPIRE", "milliseconds:integer")
            .summary("Makes a key expire after some milliseconds.")
            .handler(call -> expire(call, call.now(), MILLISECONDS));

    private static final Command EXPIREAT = setter("EXPIREAT", "unix-time-seconds:unix-time")
            .summary("Makes a key expire at a Unix time in seconds.")
            .handler(call -> expire(call, EPOCH, SECONDS));

    private static final Command PEXPIREAT = setter("PEXPIREAT", "unix-time-milliseconds:unix-time")
            .summary("Makes a key expire at a Unix time in milliseconds.")
            .handler(call -> expire(call, EPOCH, MILLISECONDS));

    private static Command.Builder setter(String name, String time) {
        return Family.GENERIC
                .command(name, "key " + time + " [NX | XX | GT | LT]")
                .arity(-3)
                .flags(WRITE, FAST)
                .keys(KeySpec.at(1, READ_WRITE, UPDATE));
    }

    private static void expire(Call call, long origin, long unit) {
        Set<ExpiryCondition> conditions = ExpiryCondition.readAll(call, 3);
        long amount = call.integer(2);
        if (amount < Long.MIN_VALUE / unit || amount > (Long.MAX_VALUE - origin) / unit) {
            throw new CommandException(
                    "ERR invalid expire time in '" + call.command().name() + "' command");
        }
        long wanted = origin + amount * unit;
        Key key = call.key(1);
        long current = call.keyspace().expiresAt(key);
        boolean allowed = current != Expiry.ABSENT;
        for (ExpiryCondition condition : conditions) {
            allowed &= condition.allows(current, wanted);
        }
        if (allowed) {
            call.keyspace().expireAt(key, wanted);
        }
        call.reply().oneOrZero(allowed);
    }

    private static final Command TTL = getter("TTL")
            .summary("Returns the seconds that a key has left.")
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> replyWithTime(call, call.now(), SECONDS));

    private static final Command PTTL = getter("PTTL")
            .summary("Returns the milliseconds that a key has left.")
            .tips(Tip.NONDETERMINISTIC)
            .handler(call -> replyWithTime(call, call.now(), MILLISECONDS));

    private static final Command EXPIRETIME = getter("EXPIRETIME")
            .summary("Returns the Unix time in seconds at which a key expires.")
            .handler(call -> replyWithTime(call, EPOCH, SECONDS));

    private static final Command PEXPIRETIME = getter("PEXPIRETIME")
            .summary("Returns the Unix time in milliseconds at which a key expires.")
            .handler(call -> replyWithTime(call, EPOCH, MILLISECONDS));

    private static Command.Builder getter(String name) {
        return Family.GENERIC
                .command(name, "key")
                .arity(2)
                .flags(READ_ONLY, FAST)
                .keys(KeySpec.at(1, READ, ACCESS));
    }

    /** Rounds to the nearest unit. {@link Expiry#NEVER} and {@link Expiry#ABSENT} equal Redis's replies, -1 and -2. */
    private static void replyWithTime(Call call, long origin, long unit) {
        long expiresAt = call.keyspace().expiresAt(call.key(1));
        if (expiresAt == Expiry.ABSENT || expiresAt == Expiry.NEVER) {
            call.reply().integer(expiresAt);
        } else {
            call.reply().integer(Long.divideUnsigned(Math.max(expiresAt - origin, 0) + unit / 2, unit));
        }
    }

    private static final Command PERSIST = Family.GENERIC
            .command("PERSIST", "key")
            .summary("Removes a key's expiry time.")
            .arity(2)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(call -> call.reply().oneOrZero(call.keyspace().persist(call.key(1))));
}
