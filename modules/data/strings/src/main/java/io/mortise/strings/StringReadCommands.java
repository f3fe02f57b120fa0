package io.mortise.strings;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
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
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import java.util.List;

/** The commands that read a whole string. */
final class StringReadCommands {
    private StringReadCommands() {}

    static List<Command> commands() {
        return List.of(GET, GETEX, GETDEL, DIGEST);
    }

    private static final Command GET = Family.STRING
            .command("GET", "key")
            .summary("Returns a string.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> call.reply().bulkOrNil(call.keyspace().get(call.key(1))));

    private static final Command GETEX = Family.STRING
            .command("GETEX", "key [" + ExpiryFormat.SYNTAX + " | PERSIST]")
            .summary("Returns a string, and sets or removes its expiry time.")
            .arity(-2)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(StringReadCommands::getAndExpire);

    private static void getAndExpire(Call call) {
        ExpiryOption expiry = ExpiryOption.orPersist();
        for (Options options = call.options(2); options.hasNext(); ) {
            if (!expiry.accept(options)) {
                throw CommandException.syntax();
            }
        }
        Key key = call.key(1);
        if (!replyBeforeWrite(call, key)) {
            return;
        }
        long expiresAt = expiry.resolve(call, Expiry.KEEP);
        if (expiresAt == Expiry.NEVER) {
            call.keyspace().persist(key);
        } else if (expiresAt != Expiry.KEEP) {
            call.keyspace().expireAt(key, expiresAt);
        }
    }

    private static final Command DIGEST = Family.STRING
            .command("DIGEST", "key")
            .summary("Returns the digest of a string, for the conditions IFDEQ and IFDNE.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> {
                StringValue string = call.keyspace().string(call.key(1));
                boolean absent = string.isEmpty() && call.keyspace().details(call.key(1)) == null;
                call.reply().bulkOrNil(absent ? null : Bytes.of(StringDigest.of(string)));
            });

    private static final Command GETDEL = Family.STRING
            .command("GETDEL", "key")
            .summary("Returns a string and deletes its key.")
            .arity(2)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE))
            .handler(StringReadCommands::getAndDelete);

    private static void getAndDelete(Call call) {
        if (replyBeforeWrite(call, call.key(1))) {
            call.keyspace().delete(call.key(1));
        }
    }

    /**
     * Replies as {@code GET} does, and returns whether the key exists. It raises {@code keymiss} itself, because the
     * kernel does that only for read-only commands.
     */
    static boolean replyBeforeWrite(Call call, Key key) {
        Bytes string = call.keyspace().get(key);
        if (string == null) {
            call.keyspace().announce(key, EventClass.MISS, "keymiss");
        }
        call.reply().bulkOrNil(string);
        return string != null;
    }
}
