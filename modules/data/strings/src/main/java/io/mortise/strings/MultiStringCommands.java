package io.mortise.strings;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import java.util.List;
import java.util.function.Predicate;

/** {@code MGET}, {@code MSET} and the other commands that read or store several strings atomically. */
final class MultiStringCommands {
    private MultiStringCommands() {}

    static List<Command> commands() {
        return List.of(MGET, MSET, MSETNX, MSETEX);
    }

    private static final Command MGET = Family.STRING
            .command("MGET", "key...")
            .summary("Returns the string of each key, or null where there is none.")
            .arity(-2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.from(1, READ, ACCESS))
            .tips(Tip.MULTI_SHARD)
            .handler(MultiStringCommands::get);

    private static void get(Call call) {
        Keyspace keyspace = call.keyspace();
        Reply reply = call.reply();
        reply.array(call.count() - 1);
        for (int position = 1; position < call.count(); position++) {
            reply.bulkOrNil(keyspace.getIfString(call.key(position)));
        }
    }

    private static final Command MSET = Family.STRING
            .command("MSET", "<key value>...")
            .summary("Stores several strings.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.range(1, -1, 2, OVERWRITE, UPDATE))
            .tips(Tip.MULTI_SHARD, Tip.ALL_SUCCEEDED)
            .handler(MultiStringCommands::set);

    private static void set(Call call) {
        requirePairs(call);
        storePairs(call, 1, call.count(), Expiry.NEVER);
        call.reply().ok();
    }

    private static final Command MSETNX = Family.STRING
            .command("MSETNX", "<key value>...")
            .summary("Stores several strings, or none if any of the keys exists.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.range(1, -1, 2, OVERWRITE, INSERT))
            .handler(MultiStringCommands::setIfAllAbsent);

    static void setIfAllAbsent(Call call) {
        requirePairs(call);
        storePairsIf(
                call, 1, call.count(), Expiry.NEVER, key -> !call.keyspace().exists(key));
    }

    private static final Command MSETEX = Family.STRING
            .command("MSETEX", "numkeys:integer <key value>... [NX | XX] [" + ExpiryFormat.SYNTAX + " | KEEPTTL]")
            .summary("Stores several strings with one expiry time, or none if a key fails the condition.")
            .arity(-4)
            .flags(WRITE, DENY_OOM)
            .keys(new KeySpec(new KeySpec.Index(1), new KeySpec.Counted(2), List.of(OVERWRITE, UPDATE)))
            .handler(MultiStringCommands::setWithOptions);

    private static void setWithOptions(Call call) {
        long pairs = call.integerIn(1, 1, Integer.MAX_VALUE, "ERR invalid numkeys value");
        if (2 + 2 * pairs > call.count()) {
            throw new CommandException("ERR wrong number of key-value pairs");
        }
        int end = (int) (2 + 2 * pairs);
        WriteCondition condition = new WriteCondition();
        ExpiryOption expiry = ExpiryOption.orKeep();
        for (Options options = call.options(end); options.hasNext(); ) {
            if (!expiry.accept(options) && !condition.acceptPresence(options)) {
                throw CommandException.syntax();
            }
        }
        storePairsIf(call, 2, end, expiry.resolve(call, Expiry.NEVER), key -> condition.holds(call, key));
    }

    private static void requirePairs(Call call) {
        if (call.count() % 2 == 0) {
            throw CommandException.wrongArity(call.command());
        }
    }

    /** Stores all the pairs if every key passes the test. Replies with 1 if it stored them, and otherwise with 0. */
    private static void storePairsIf(Call call, int start, int end, long expiresAt, Predicate<Key> test) {
        for (int position = start; position < end; position += 2) {
            if (!test.test(call.key(position))) {
                call.reply().integer(0);
                return;
            }
        }
        storePairs(call, start, end, expiresAt);
        call.reply().integer(1);
    }

    private static void storePairs(Call call, int start, int end, long expiresAt) {
        Keyspace keyspace = call.keyspace();
        for (int position = start; position < end; position += 2) {
            StringWriteCommands.store(keyspace, call.key(position), call.bytes(position + 1), expiresAt);
        }
    }
}
