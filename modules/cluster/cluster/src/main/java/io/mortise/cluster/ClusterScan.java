package io.mortise.cluster;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.spi.routing.RoutedRequest;
import io.mortise.spi.session.SystemSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code CLUSTERSCAN}: walks the slots in order, and each slot's keys in the engine's order.
 *
 * <p>A cursor is {@code <process>-{<tag>}-<position>}. Clients route it like a key, and the hash tag leads them to the
 * slot's owner. A position means something only to the process that made it, so any other process starts the slot
 * again. A key that exists throughout is therefore returned at least once, also if its slot moves between two calls or
 * its shard fails over.
 */
final class ClusterScan {

    private static final String START = "0";
    private static final Pattern CURSOR = Pattern.compile("(\\w+)-\\{([^{}]+)}-(\\d{1,18})");

    /** A pattern whose first hash tag is the same in every key that matches. */
    private static final Pattern PATTERN_WITH_TAG = Pattern.compile("[^*?\\[\\\\{]*\\{[^*?\\[\\\\}]+}");

    private static final int ANY_SLOT = -1;

    /** The most empty slots that one call passes, for each key that {@code COUNT} asks for. */
    private static final long SLOTS_PER_COUNT = 100;

    private final ClusterCommandSupport support;
    private final String process = Long.toString(new Random().nextLong(1, Long.MAX_VALUE), Character.MAX_RADIX);

    /** A hash tag for each slot, found on first use. */
    private String[] tags = {};

    ClusterScan(ClusterCommandSupport support) {
        this.support = support;
    }

    List<Command> commands() {
        return List.of(ClusterCommandSupport.FAMILY
                .command(
                        "CLUSTERSCAN",
                        "cursor:string [MATCH pattern:pattern] [COUNT count:integer] [TYPE type] [SLOT slot:integer]")
                .summary("Returns some keys of the cluster, and a cursor that leads to the node with the next ones.")
                .arity(-2)
                .flags(Flag.READ_ONLY)
                .categories("keyspace")
                .keys(KeySpec.at(1, KeyFlag.NOT_KEY))
                .findKeys((request, positions) -> {}) // The handler routes, so that no partition stays locked.
                .scope(Scope.CONCURRENT)
                .tips(Tip.NONDETERMINISTIC, Tip.SPECIAL_REQUEST, Tip.SPECIAL_RESPONSE)
                .handler(support.immediate(this::scan)));
    }

    private void scan(Call call, ClusterNode node) {
        Filter filter = new Filter(call);
        if (call.is(1, START)) {
            reply(call, filter.matchesNothing ? START : cursor(call, Math.max(0, filter.onlySlot), 0), List.of());
            return;
        }
        Matcher cursor = CURSOR.matcher(call.bytes(1).toString());
        if (!cursor.matches()) {
            throw new CommandException("ERR Invalid cursor");
        }
        int slot = call.server().slotOf(call.bytes(1));
        String redirection = requireNonNull(node.server.routing())
                .router()
                .redirection(new ScanOfSlot(slot, SystemSession.of(call), List.of(call.command())));
        if (redirection != null) {
            throw new CommandException(redirection);
        }
        if (filter.onlySlot != ANY_SLOT && filter.onlySlot != slot) {
            throw new CommandException("ERR Cursor slot mismatch with SLOT argument");
        }
        walk(
                call,
                node.view().shard().slots(),
                filter,
                slot,
                cursor.group(1).equals(process) ? Long.parseLong(cursor.group(3)) : 0);
    }

    private void walk(Call call, SlotSet served, Filter filter, int firstSlot, long firstPosition) {
        List<Bytes> found = new ArrayList<>();
        AtomicInteger visited = new AtomicInteger();
        int end = filter.onlySlot == ANY_SLOT ? Key.SLOTS : filter.onlySlot + 1;
        int slot = firstSlot;
        long position = firstPosition;
        while (slot < end
                && served.contains(slot)
                && visited.get() < filter.count
                && slot - firstSlot < SLOTS_PER_COUNT * filter.count) {
            position = call.keyspace().scanSlot(slot, position, filter.count - visited.get(), (name, type) -> {
                visited.incrementAndGet();
                if (filter.accepts(name, type)) {
                    found.add(name);
                }
            });
            if (position != 0) {
                break;
            }
            slot++;
        }
        reply(call, slot == end ? START : cursor(call, slot, position), found);
    }

    private static void reply(Call call, String cursor, List<Bytes> names) {
        call.reply().array(2);
        call.reply().bulk(cursor);
        call.reply().bulks(names);
    }

    private String cursor(Call call, int slot, long position) {
        return (position == 0 ? START : process) + "-{" + tagOf(call.server(), slot) + "}-" + position;
    }

    private synchronized String tagOf(Server server, int slot) {
        if (tags.length == 0) {
            tags = new String[Key.SLOTS];
            for (int number = 0, missing = Key.SLOTS; missing > 0; number++) {
                String tag = Integer.toString(number, Character.MAX_RADIX);
                int taggedSlot = server.slotOf(Bytes.of(tag));
                if (tags[taggedSlot] == null) {
                    tags[taggedSlot] = tag;
                    missing--;
                }
            }
        }
        return tags[slot];
    }

    /** A scan is routed like a read of one key that exists. */
    private record ScanOfSlot(int slot, SystemSession session, List<Command> commands) implements RoutedRequest {
        @Override
        public boolean isNested() {
            return false;
        }

        @Override
        public int keyCount() {
            return 1;
        }

        @Override
        public int missingKeyCount() {
            return 0;
        }
    }

    /** The options of one request. */
    private static final class Filter {
        int count = 10;
        int onlySlot = ANY_SLOT;
        boolean matchesNothing;
        private @Nullable Bytes pattern;
        private @Nullable Bytes typeName;

        Filter(Call call) {
            for (Options options = call.options(2); options.hasNext(); ) {
                if (options.accept("MATCH", 1)) {
                    pattern = call.bytes(options.next());
                } else if (options.accept("TYPE", 1)) {
                    typeName = call.bytes(options.next());
                } else if (options.accept("COUNT", 1)) {
                    count = (int) Math.max(0, Math.min(call.integer(options.next()), Integer.MAX_VALUE));
                } else if (options.accept("SLOT", 1)) {
                    if (onlySlot != ANY_SLOT) {
                        throw new CommandException("ERR SLOT option can only be specified once");
                    }
                    onlySlot = SlotArguments.slot(call, options.next());
                } else {
                    throw CommandException.syntax();
                }
            }
            if (count == 0) {
                throw CommandException.syntax();
            }
            if (pattern != null && PATTERN_WITH_TAG.matcher(pattern.toString()).lookingAt()) {
                int taggedSlot = call.server().slotOf(pattern);
                matchesNothing = onlySlot != ANY_SLOT && onlySlot != taggedSlot;
                onlySlot = matchesNothing ? onlySlot : taggedSlot;
            }
        }

        boolean accepts(Bytes name, String type) {
            return (typeName == null || typeName.is(type)) && (pattern == null || Glob.matches(pattern, name));
        }
    }
}
