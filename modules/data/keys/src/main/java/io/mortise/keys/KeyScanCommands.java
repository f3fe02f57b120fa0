package io.mortise.keys;

import static io.mortise.api.command.Flag.READ_ONLY;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scan;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands that find the names of a database's keys. */
final class KeyScanCommands {

    /** How many keys {@code KEYS} scans at a time. */
    private static final int BATCH = 1024;

    private KeyScanCommands() {}

    static List<Command> commands() {
        return List.of(KEYS, SCAN, RANDOMKEY);
    }

    private static final Command KEYS = Family.GENERIC
            .command("KEYS", "pattern:pattern")
            .summary("Returns every key whose name matches a pattern.")
            .arity(2)
            .flags(READ_ONLY)
            .categories("dangerous")
            .scope(Scope.SERVER)
            .tips(Tip.ALL_SHARDS, Tip.UNORDERED)
            .handler(KeyScanCommands::keys);

    private static void keys(Call call) {
        Bytes pattern = call.bytes(1);
        boolean all = pattern.is("*");
        List<Bytes> batch = new ArrayList<>();
        int begun = call.reply().begin();
        long found = 0;
        long cursor = 0;
        do {
            batch.clear();
            cursor = call.keyspace().scan(cursor, BATCH, (name, type) -> {
                if (all || Glob.matches(pattern, name)) {
                    batch.add(name);
                }
            });
            batch.forEach(call.reply()::bulk);
            found += batch.size();
        } while (cursor != 0);
        call.reply().endArray(begun, found);
    }

    private static final Command SCAN = Family.GENERIC
            .command("SCAN", "cursor:integer [MATCH pattern:pattern] [COUNT count:integer] [TYPE type]")
            .summary("Returns some keys, and the cursor from which to go on.")
            .arity(-2)
            .flags(READ_ONLY)
            .scope(Scope.CONCURRENT)
            .tips(Tip.NONDETERMINISTIC, Tip.SPECIAL_REQUEST, Tip.SPECIAL_RESPONSE)
            .handler(KeyScanCommands::scan);

    private static void scan(Call call) {
        Scan scan = new Scan(call, 1);
        Bytes typeName = readOptions(call, scan);
        scan.reply(call.keyspace().scanTypeNames(scan.cursor(), scan.count(), (name, type) -> {
            if ((typeName == null || typeName.is(type)) && scan.matches(name)) {
                scan.add(name);
            }
        }));
    }

    /** Parses the options, and returns the argument of {@code TYPE}, or null. An unknown type matches no key. */
    private static @Nullable Bytes readOptions(Call call, Scan scan) {
        Bytes typeName = null;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("TYPE", 1)) {
                typeName = call.bytes(options.next());
            } else {
                scan.require(options);
            }
        }
        return typeName;
    }

    private static final Command RANDOMKEY = Family.GENERIC
            .command("RANDOMKEY", "")
            .summary("Returns the name of a key picked at random.")
            .arity(1)
            .flags(READ_ONLY)
            .scope(Scope.SERVER)
            .tips(Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE, Tip.NONDETERMINISTIC)
            .handler(call -> call.reply().bulkOrNil(call.keyspace().randomKey()));
}
