package io.mortise.hashes;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.List;
import java.util.stream.Stream;

/** The commands that set, read and remove the expiry times of fields. Each replies with one number for each field. */
final class HashExpiryCommands {
    private static final String CONDITION_AND_FIELDS = " [NX | XX | GT | LT] " + FieldList.SYNTAX;

    // The reply for one field, besides Expiry.ABSENT and Expiry.NEVER.
    private static final int REFUSED = 0;
    private static final int CHANGED = 1;
    private static final int DELETED = 2;

    private HashExpiryCommands() {}

    static List<Command> commands() {
        return List.of(HEXPIRE, HPEXPIRE, HEXPIREAT, HPEXPIREAT, HTTL, HPTTL, HEXPIRETIME, HPEXPIRETIME, HPERSIST);
    }

    private static final Command HEXPIRE = setter("HEXPIRE", "seconds:integer")
            .summary("Makes fields expire after some seconds.")
            .handler(call -> expire(call, FieldExpiryFormat.EX));

    private static final Command HPEXPIRE = setter("HPEXPIRE", "milliseconds:integer")
            .summary("Makes fields expire after some milliseconds.")
            .handler(call -> expire(call, FieldExpiryFormat.PX));

    private static final Command HEXPIREAT = setter("HEXPIREAT", "unix-time-seconds:unix-time")
            .summary("Makes fields expire at a Unix time in seconds.")
            .handler(call -> expire(call, FieldExpiryFormat.EXAT));

    private static final Command HPEXPIREAT = setter("HPEXPIREAT", "unix-time-milliseconds:unix-time")
            .summary("Makes fields expire at a Unix time in milliseconds.")
            .handler(call -> expire(call, FieldExpiryFormat.PXAT));

    private static Command.Builder setter(String name, String time) {
        return Family.HASH
                .command(name, "key " + time + CONDITION_AND_FIELDS)
                .arity(-6)
                .flags(WRITE, DENY_OOM, FAST)
                .keys(KeySpec.at(1, READ_WRITE, UPDATE));
    }

    private static void expire(Call call, FieldExpiryFormat form) {
        HashValue hash = call.keyspace().hash(call.key(1));
        long time = form.parse(call, 2);
        int end = endsWithCondition(call) ? call.count() - 1 : call.count();
        FieldExpiryCondition condition = FieldExpiryCondition.named(call.bytes(end < call.count() ? end : 3));
        List<Bytes> fields = FieldList.parse(
                call,
                condition == FieldExpiryCondition.ALWAYS || end < call.count() ? 3 : 4,
                end,
                "ERR Parameter `numFields` should be greater than 0",
                "ERR The `numfields` parameter must match the number of arguments");
        FieldExpiry expiry = new FieldExpiry(call, hash, time);
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            long current = hash.expiresAt(field);
            if (current == Expiry.ABSENT) {
                call.reply().integer(Expiry.ABSENT);
            } else if (condition.allows(current, time)) {
                expiry.applyTo(field);
                call.reply().integer(expiry.deletes() ? DELETED : CHANGED);
            } else {
                call.reply().integer(REFUSED);
            }
        }
        expiry.announce();
    }

    /** Redis 8 also takes the condition after the fields. */
    private static boolean endsWithCondition(Call call) {
        return call.is(3, "FIELDS")
                && Numbers.parseOr(call.bytes(4), -1) == call.count() - 6
                && call.count() > 6
                && FieldExpiryCondition.named(call.bytes(call.count() - 1)) != FieldExpiryCondition.ALWAYS;
    }

    private static final Command HTTL = getter("HTTL")
            .summary("Returns the seconds that fields have left.")
            .handler(call -> times(call, FieldExpiryFormat.EX));

    private static final Command HPTTL = getter("HPTTL")
            .summary("Returns the milliseconds that fields have left.")
            .handler(call -> times(call, FieldExpiryFormat.PX));

    private static final Command HEXPIRETIME = getter("HEXPIRETIME")
            .summary("Returns when fields expire, in Unix seconds.")
            .handler(call -> times(call, FieldExpiryFormat.EXAT));

    private static final Command HPEXPIRETIME = getter("HPEXPIRETIME")
            .summary("Returns when fields expire, in Unix milliseconds.")
            .handler(call -> times(call, FieldExpiryFormat.PXAT));

    private static Command.Builder getter(String name) {
        return Family.HASH
                .command(name, "key " + FieldList.SYNTAX)
                .arity(-5)
                .flags(READ_ONLY, FAST)
                .keys(KeySpec.at(1, READ, ACCESS));
    }

    private static void times(Call call, FieldExpiryFormat form) {
        HashValue hash = call.keyspace().hash(call.key(1));
        List<Bytes> fields = FieldList.afterKey(call);
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            long time = hash.expiresAt(field);
            call.reply().integer(time < 0 ? time : form.fromUnixMillis(call, time));
        }
    }

    private static final Command HPERSIST = Family.HASH
            .command("HPERSIST", "key " + FieldList.SYNTAX)
            .summary("Removes the expiry times of fields.")
            .arity(-5)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(HashExpiryCommands::persist);

    private static void persist(Call call) {
        HashValue hash = call.keyspace().hash(call.key(1));
        List<Bytes> fields = FieldList.afterKey(call);
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            long time = hash.expiresAt(field);
            if (time >= 0) {
                hash.expireAt(field, Expiry.NEVER);
            }
            call.reply().integer(time < 0 ? time : CHANGED);
        }
    }

    /**
     * The options {@code NX}, {@code XX}, {@code GT} and {@code LT}. A field without an expiry time counts as expiring
     * last.
     */
    private enum FieldExpiryCondition {
        ALWAYS,
        NX,
        XX,
        GT,
        LT;

        static FieldExpiryCondition named(Bytes argument) {
            return Stream.of(NX, XX, GT, LT)
                    .filter(condition -> argument.is(condition.name()))
                    .findFirst()
                    .orElse(ALWAYS);
        }

        boolean allows(long current, long time) {
            boolean expires = current != Expiry.NEVER;
            return switch (this) {
                case ALWAYS -> true;
                case NX -> !expires;
                case XX -> expires;
                case GT -> expires && time > current;
                case LT -> !expires || time < current;
            };
        }
    }
}
