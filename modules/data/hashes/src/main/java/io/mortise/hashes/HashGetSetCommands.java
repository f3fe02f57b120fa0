package io.mortise.hashes;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * {@code HGETDEL}, {@code HGETEX} and {@code HSETEX}, which read or set fields and atomically delete them or change
 * their expiry.
 */
final class HashGetSetCommands {
    private static final String TIMES = "EX seconds:integer | PX milliseconds:integer"
            + " | EXAT unix-time-seconds:unix-time | PXAT unix-time-milliseconds:unix-time";

    private HashGetSetCommands() {}

    static List<Command> commands() {
        return List.of(HGETDEL, HGETEX, HSETEX);
    }

    private static final Command HGETDEL = Family.HASH
            .command("HGETDEL", "key " + FieldList.SYNTAX)
            .summary("Returns the values of fields and deletes them.")
            .arity(-5)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE))
            .event("hdel")
            .handler(HashGetSetCommands::getAndDelete);

    private static void getAndDelete(Call call) {
        HashValue hash = call.keyspace().hash(call.key(1));
        getEach(call, hash, FieldList.afterKey(call), true, hash::remove);
    }

    private static final Command HGETEX = Family.HASH
            .command("HGETEX", "key [" + TIMES + " | PERSIST] " + FieldList.SYNTAX)
            .summary("Returns the values of fields, and sets or removes their expiry times.")
            .arity(-5)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(HashGetSetCommands::getAndExpire);

    private static void getAndExpire(Call call) {
        HashValue hash = call.keyspace().hash(call.key(1));
        FieldOptions options = FieldOptions.ofGet(call);
        FieldExpiry expiry = new FieldExpiry(call, hash, options.time());
        getEach(call, hash, options.fields(), expiry.deletes(), expiry::applyTo);
        expiry.announce();
    }

    /**
     * Replies with each field's value, and then changes the fields that exist. In that order, no field is lost if the
     * reply does not fit in memory. If the change is a deletion, a field that is named twice is missing the second
     * time.
     */
    private static void getEach(
            Call call, HashValue hash, List<Bytes> fields, boolean deletes, Consumer<Bytes> change) {
        Collection<Bytes> found = deletes ? new LinkedHashSet<>() : new ArrayList<>();
        call.reply().array(fields.size());
        for (Bytes field : fields) {
            Bytes value = deletes && found.contains(field) ? null : hash.get(field);
            call.reply().bulkOrNil(value);
            if (value != null) {
                found.add(field);
            }
        }
        found.forEach(change);
    }

    private static final Command HSETEX = Family.HASH
            .command(
                    "HSETEX",
                    "key [NX | XX] [FNX | FXX] [" + TIMES + " | KEEPTTL] <FIELDS numfields:integer <field value>...>")
            .summary("Sets fields with an expiry time, optionally only if none or all of them exist.")
            .arity(-6)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .handler(HashGetSetCommands::setAndExpire);

    private static void setAndExpire(Call call) {
        FieldOptions options = FieldOptions.ofSet(call);
        Key key = call.key(1);
        HashValue hash = call.keyspace().hash(key);
        if (!options.conditionHolds(hash)) {
            call.reply().integer(0);
            return;
        }
        boolean created = hash.isEmpty();
        FieldExpiry expiry = new FieldExpiry(call, hash, options.time());
        List<Bytes> fields = options.fields();
        for (int index = 0; index < fields.size(); index++) {
            hash.put(fields.get(index), options.value(index), expiry.deletes() ? Expiry.NEVER : options.time());
        }
        call.keyspace().announce(key, EventClass.HASH, "hset");
        if (options.time() >= 0) {
            // Before any removal, so that the event names the fields as they were set, repeats included.
            call.keyspace().announce(key, EventClass.HASH, expiry.event());
        }
        if (expiry.deletes()) {
            fields.forEach(hash::remove);
        }
        if (created && hash.isEmpty()) {
            // The kernel raises del only for a key that existed before the command.
            call.keyspace().announce(key, EventClass.GENERIC, "del");
        }
        call.reply().integer(1);
    }
}
