package io.mortise.strings;

import static io.mortise.api.command.Flag.BRIEF;
import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;
import static io.mortise.api.command.KeyFlag.VARIABLE_FLAGS;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import java.util.List;

/** The commands that store one whole string. */
final class StringWriteCommands {
    private StringWriteCommands() {}

    static List<Command> commands() {
        return List.of(SET, SETNX, SETEX, PSETEX, GETSET);
    }

    private static final Command SET = Family.STRING
            .command(
                    "SET",
                    "key value [NX | XX | " + WriteCondition.COMPARISON_SYNTAX + "] [GET] [" + ExpiryFormat.SYNTAX
                            + " | KEEPTTL]")
            .summary("Stores a string in place of whatever the key holds.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, BRIEF)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE, VARIABLE_FLAGS))
            .variableFlags(StringWriteCommands::keyFlagsOfSet)
            .handler(StringWriteCommands::set);

    private static void set(Call call) {
        if (call.count() == 3) {
            storeAndConfirm(call, 2, Expiry.NEVER);
        } else {
            setWithOptions(call);
        }
    }

    private static void setWithOptions(Call call) {
        WriteCondition condition = new WriteCondition();
        ExpiryOption expiry = ExpiryOption.orKeep();
        boolean get = false;
        for (Options options = call.options(3); options.hasNext(); ) {
            if (options.accept("GET")) {
                get = true;
            } else if (!expiry.accept(options)
                    && !condition.acceptPresence(options)
                    && !condition.acceptComparison(options)) {
                throw CommandException.syntax();
            }
        }
        long expiresAt = expiry.resolve(call, Expiry.NEVER);
        Key key = call.key(1);
        boolean allowed = condition.holds(call, key);
        if (get) {
            StringReadCommands.replyBeforeWrite(call, key);
        } else if (allowed) {
            call.reply().ok();
        } else {
            call.reply().nil();
        }
        if (allowed) {
            store(call.keyspace(), key, call.bytes(2), expiresAt);
        }
    }

    /** A comparison reveals something about the old value, so it needs read permission, as {@code GET} does. */
    private static List<KeyFlag> keyFlagsOfSet(Arguments request) {
        boolean reads = request.countFrom(3, token -> token.is("GET") || WriteCondition.isComparison(token)) > 0;
        return reads ? List.of(READ_WRITE, ACCESS, UPDATE) : List.of(OVERWRITE, UPDATE);
    }

    private static final Command SETNX = Family.STRING
            .command("SETNX", "key value")
            .summary("Stores a string unless the key exists.")
            .arity(3)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, OVERWRITE, INSERT))
            .handler(MultiStringCommands::setIfAllAbsent);

    private static final Command SETEX = Family.STRING
            .command("SETEX", "key seconds:integer value")
            .summary("Stores a string that expires after some seconds.")
            .arity(4)
            .flags(WRITE, DENY_OOM, BRIEF)
            .keys(KeySpec.at(1, OVERWRITE, UPDATE))
            .handler(call -> storeAndConfirm(call, 3, ExpiryFormat.EX.expiresAt(call, 2)));

    private static final Command PSETEX = Family.STRING
            .command("PSETEX", "key milliseconds:integer value")
            .summary("Stores a string that expires after some milliseconds.")
            .arity(4)
            .flags(WRITE, DENY_OOM, BRIEF)
            .keys(KeySpec.at(1, OVERWRITE, UPDATE))
            .handler(call -> storeAndConfirm(call, 3, ExpiryFormat.PX.expiresAt(call, 2)));

    private static final Command GETSET = Family.STRING
            .command("GETSET", "key value")
            .summary("Stores a string, and returns the one that it replaces.")
            .arity(3)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(StringWriteCommands::getAndSet);

    private static void getAndSet(Call call) {
        StringReadCommands.replyBeforeWrite(call, call.key(1));
        store(call.keyspace(), call.key(1), call.bytes(2), Expiry.NEVER);
    }

    private static void storeAndConfirm(Call call, int valuePosition, long expiresAt) {
        store(call.keyspace(), call.key(1), call.bytes(valuePosition), expiresAt);
        call.reply().ok();
    }

    /** Stores a string and raises {@code set}. A key that the request names twice gets two events. */
    static void store(Keyspace keyspace, Key key, Bytes string, long expiresAt) {
        keyspace.set(key, string, expiresAt);
        keyspace.announce(key, EventClass.STRING, "set");
    }
}
