package io.mortise.admin;

import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.spi.command.CommandTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes declarations in the form of {@code COMMAND INFO}. */
final class CommandInfo {

    private final CommandTable table;
    private final Reply reply;

    CommandInfo(CommandTable table, Reply reply) {
        this.table = table;
        this.reply = reply;
    }

    static void writeKeyFlags(Reply reply, List<KeyFlag> flags) {
        writeNames(reply, flags.stream().sorted().map(KeyFlag::redisName).toList());
    }

    /** Writes a set of simple strings, the form that flags of every kind take. */
    static void writeNames(Reply reply, List<String> names) {
        reply.set(names.size());
        names.forEach(reply::status);
    }

    void writeAll(List<Command> commands) {
        reply.array(commands.size());
        commands.forEach(this::write);
    }

    void write(@Nullable Command command) {
        if (command == null) {
            reply.nil();
            return;
        }
        KeyRange range = KeyRange.of(command.keySpecs());
        reply.array(10);
        reply.bulk(command.name());
        reply.integer(command.arity());
        writeNames(reply, flags(command, range));
        reply.integer(range.first());
        reply.integer(range.last());
        reply.integer(range.step());
        writeNames(reply, categories(command));
        reply.set(command.tips().size());
        command.tips().forEach(tip -> reply.bulk(tip.redisName()));
        reply.set(command.keySpecs().size());
        command.keySpecs().forEach(this::writeKeySpec);
        writeSubcommands(table.subcommands(command));
    }

    private static List<String> flags(Command command, KeyRange range) {
        List<String> names = new ArrayList<>();
        for (Flag flag : Flag.values()) {
            String name = flag.redisName();
            if (name != null && command.has(flag)) {
                names.add(name);
            }
        }
        if (range.movable()) {
            names.add("movablekeys");
        }
        return names;
    }

    /** A bundle's own categories come before Redis's. */
    private static List<String> categories(Command command) {
        return command.categories().stream()
                .sorted(Comparator.comparingInt(Command.STANDARD_CATEGORIES::indexOf))
                .map(category -> "@" + category)
                .toList();
    }

    private void writeSubcommands(List<Command> subcommands) {
        if (subcommands.isEmpty()) {
            reply.set(0); // Redis sends a different reply type when there are no subcommands.
        } else {
            writeAll(subcommands);
        }
    }

    private void writeKeySpec(KeySpec spec) {
        reply.map(3);
        reply.bulk("flags");
        writeKeyFlags(reply, spec.flags());
        reply.bulk("begin_search");
        writeBegin(spec.begin());
        reply.bulk("find_keys");
        writeFind(spec.find());
    }

    private void writeBegin(KeySpec.Begin begin) {
        if (begin instanceof KeySpec.Index index) {
            beginMethod("index", 1);
            writeField("index", index.position());
        } else if (begin instanceof KeySpec.Keyword keyword) {
            beginMethod("keyword", 2);
            reply.bulk("keyword");
            reply.bulk(keyword.keyword());
            writeField("startfrom", keyword.searchFrom());
        } else {
            beginMethod("unknown", 0);
        }
    }

    private void writeFind(KeySpec.Find find) {
        if (find instanceof KeySpec.Range range) {
            beginMethod("range", 3);
            writeField("lastkey", range.last());
            writeField("keystep", range.step());
            writeField("limit", range.limit());
        } else if (find instanceof KeySpec.Counted counted) {
            beginMethod("keynum", 3);
            writeField("keynumidx", 0);
            writeField("firstkey", 1);
            writeField("keystep", counted.step());
        } else {
            beginMethod("unknown", 0);
        }
    }

    private void beginMethod(String type, int fields) {
        reply.map(2);
        reply.bulk("type");
        reply.bulk(type);
        reply.bulk("spec");
        reply.map(fields);
    }

    private void writeField(String name, int value) {
        reply.bulk(name);
        reply.integer(value);
    }
}
