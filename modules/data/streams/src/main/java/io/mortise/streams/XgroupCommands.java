package io.mortise.streams;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** The subcommands of {@code XGROUP}, which manage groups and their consumers. */
final class XgroupCommands {
    private static final String ENTRIES_READ = "[ENTRIESREAD entries-read:integer]";

    private XgroupCommands() {}

    static List<Command> commands() {
        return List.of(CREATE, SETID, DESTROY, CREATECONSUMER, DELCONSUMER);
    }

    private static final Command CREATE = declare("CREATE", " <id | $> [MKSTREAM] " + ENTRIES_READ, INSERT)
            .summary("Creates a consumer group that reads on from an id.")
            .arity(-5)
            .flags(DENY_OOM)
            .handler(XgroupCommands::create);

    private static void create(Call call) {
        GroupOptions start = GroupOptions.parse(call, true);
        StreamValue stream = start.createsKey ? call.keyspace().stream(call.key(2)) : existing(call);
        if (call.count() > 8) {
            throw CommandException.badSubcommand(call);
        }
        StreamId id = call.is(4, "$") ? stream.lastId() : StreamIds.exact(call.bytes(4));
        if (stream.group(call.bytes(3)) != null) {
            throw new CommandException("BUSYGROUP Consumer Group name already exists");
        }
        stream.createGroup(call.bytes(3), id, start.entriesRead);
        announce(call);
        call.reply().ok();
    }

    private static final Command SETID = declare("SETID", " <id | $> " + ENTRIES_READ, UPDATE)
            .summary("Sets the id from which a group reads on.")
            .arity(-5)
            .handler(XgroupCommands::setId);

    private static void setId(Call call) {
        GroupOptions start = GroupOptions.parse(call, false);
        StreamValue stream = existing(call);
        ConsumerGroup group = StreamLookup.groupOfSubcommand(call, stream);
        if (call.count() > 7) {
            throw CommandException.badSubcommand(call);
        }
        group.setPosition(call.is(4, "$") ? stream.lastId() : StreamIds.bound(call.bytes(4), 0), start.entriesRead);
        announce(call);
        call.reply().ok();
    }

    private static final Command DESTROY = declare("DESTROY", "", DELETE)
            .summary("Removes a group with its consumers and pending entries.")
            .arity(4)
            .handler(call -> {
                boolean removed = existing(call).removeGroup(call.bytes(3));
                if (removed) {
                    announce(call);
                }
                call.reply().oneOrZero(removed);
            });

    private static final Command CREATECONSUMER = declare("CREATECONSUMER", " consumer", INSERT)
            .summary("Adds a consumer to a group.")
            .arity(5)
            .flags(DENY_OOM)
            .handler(call -> {
                ConsumerGroup group = StreamLookup.groupOfSubcommand(call, existing(call));
                RequestConsumer requester = new RequestConsumer(call, call.key(2), group, call.bytes(4));
                call.reply().oneOrZero(group.consumer(requester.name()) == null && requester.markSeen());
            });

    private static final Command DELCONSUMER = declare("DELCONSUMER", " consumer", DELETE)
            .summary("Removes a consumer, and returns how many pending entries go with it.")
            .arity(5)
            .handler(call -> {
                ConsumerGroup group = StreamLookup.groupOfSubcommand(call, existing(call));
                call.reply().integer(group.pendingCount(call.bytes(4)));
                if (group.removeConsumer(call.bytes(4))) {
                    announce(call);
                }
            });

    private static Command.Builder declare(String name, String rest, KeyFlag effect) {
        return Family.STREAM
                .command("XGROUP " + name, "key group" + rest)
                .flags(WRITE)
                .keys(KeySpec.at(2, READ_WRITE, effect));
    }

    private static StreamValue existing(Call call) {
        StreamValue stream = StreamLookup.streamOrNull(call, 2);
        if (stream == null) {
            throw new CommandException("ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you"
                    + " may want to use the MKSTREAM option to create an empty stream automatically.");
        }
        return stream;
    }

    private static void announce(Call call) {
        call.keyspace().announce(call.key(2), EventClass.STREAM, call.command().event());
    }

    /** The options that follow the ID in {@code XGROUP CREATE} and {@code XGROUP SETID}. */
    private record GroupOptions(boolean createsKey, long entriesRead) {
        static GroupOptions parse(Call call, boolean mayCreateKey) {
            boolean createsKey = false;
            long entriesRead = ConsumerGroup.UNKNOWN;
            for (Options options = call.options(5); options.hasNext(); ) {
                if (mayCreateKey && options.accept("MKSTREAM")) {
                    createsKey = true;
                } else if (options.accept("ENTRIESREAD", 1)) {
                    entriesRead = call.integer(options.next());
                    if (entriesRead < ConsumerGroup.UNKNOWN) {
                        throw new CommandException("ERR value for ENTRIESREAD must be positive or -1");
                    }
                } else {
                    throw CommandException.badSubcommand(call);
                }
            }
            return new GroupOptions(createsKey, entriesRead);
        }
    }
}
