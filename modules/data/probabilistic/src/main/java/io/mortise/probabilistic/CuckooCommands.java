package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.setting.Setting;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The {@code CF} commands. An insertion journals only the items that it has stored. */
final class CuckooCommands {

    private static final Family CUCKOO = Family.of("cf", "cuckoo");
    private static final Bytes INSERT = Bytes.of("CF.INSERT");
    private static final Bytes ITEMS = Bytes.of("ITEMS");
    private static final Bytes LOADCHUNK = Bytes.of("CF.LOADCHUNK");
    private static final String INSERT_SYNTAX = "key [CAPACITY capacity:integer] [NOCREATE] ITEMS item...";
    private static final String NOT_FOUND = "ERR not found";
    private static final String INVALID_POSITION = "Invalid position";

    // The sizes of RedisBloom's structures, which CF.INFO includes.
    private static final int FILTER_OVERHEAD = 40;
    private static final int SUB_FILTER_OVERHEAD = 16;

    private final CuckooSettings settings;

    CuckooCommands(CuckooSettings settings) {
        this.settings = settings;
    }

    List<Command> commands() {
        return List.of(
                Commands.write(
                                CUCKOO,
                                "CF.RESERVE",
                                "key capacity:integer [BUCKETSIZE bucketsize:integer] [MAXITERATIONS maxiterations:integer]"
                                        + " [EXPANSION expansion:integer]")
                        .summary("Creates an empty cuckoo filter.")
                        .arity(-3)
                        .flags(Flag.FAST)
                        .handler(this::reserve),
                Commands.write(CUCKOO, "CF.ADD", "key item")
                        .summary("Adds an item to a cuckoo filter.")
                        .arity(3)
                        .handler(call -> add(call, false)),
                Commands.write(CUCKOO, "CF.ADDNX", "key item")
                        .summary("Adds an item to a cuckoo filter, unless it may be there already.")
                        .arity(3)
                        .handler(call -> add(call, true)),
                Commands.write(CUCKOO, "CF.INSERT", INSERT_SYNTAX)
                        .summary("Adds items to a cuckoo filter.")
                        .arity(-4)
                        .handler(call -> insert(call, false)),
                Commands.write(CUCKOO, "CF.INSERTNX", INSERT_SYNTAX)
                        .summary("Adds items to a cuckoo filter, except those that may be there already.")
                        .arity(-4)
                        .handler(call -> insert(call, true)),
                Commands.read(CUCKOO, "CF.EXISTS", "key item")
                        .summary("Tells whether an item may be in a cuckoo filter.")
                        .arity(3)
                        .handler(CuckooCommands::exists),
                Commands.read(CUCKOO, "CF.MEXISTS", "key item...")
                        .summary("Tells of each item whether it may be in a cuckoo filter.")
                        .arity(-3)
                        .handler(call -> {
                            call.reply().array(call.count() - 2);
                            exists(call);
                        }),
                Commands.read(CUCKOO, "CF.COUNT", "key item")
                        .summary("Estimates how often an item is in a cuckoo filter.")
                        .arity(3)
                        .handler(CuckooCommands::count),
                removal("CF.DEL", "key item")
                        .summary("Deletes one copy of an item from a cuckoo filter.")
                        .arity(3)
                        .handler(call ->
                                call.reply().bool(existing(call, "Not found").delete(call.bytes(2)))),
                removal("CF.COMPACT", "key")
                        .summary("Moves a cuckoo filter's items to its older sub-filters, and drops the emptied ones.")
                        .arity(2)
                        .handler(call -> {
                            existing(call, "Cuckoo filter was not found").compact(true);
                            call.reply().ok();
                        }),
                Commands.read(CUCKOO, "CF.INFO", "key")
                        .summary("Describes a cuckoo filter.")
                        .arity(2)
                        .flags(Flag.FAST)
                        .handler(CuckooCommands::info),
                Commands.read(CUCKOO, "CF.DEBUG", "key")
                        .summary("Describes a cuckoo filter in one line.")
                        .arity(2)
                        .handler(CuckooCommands::debug),
                Commands.read(CUCKOO, "CF.SCANDUMP", "key iterator:integer")
                        .summary("Returns the next chunk of a cuckoo filter, for CF.LOADCHUNK.")
                        .arity(3)
                        .handler(CuckooCommands::scanDump),
                Commands.write(CUCKOO, "CF.LOADCHUNK", "key iterator:integer data")
                        .summary("Restores a chunk from CF.SCANDUMP.")
                        .arity(4)
                        .flags(Flag.VERBATIM)
                        .handler(CuckooCommands::loadChunk));
    }

    private static Command.Builder removal(String name, String syntax) {
        return CUCKOO.command(name, syntax)
                .flags(Flag.WRITE, Flag.VERBATIM)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.DELETE));
    }

    private void reserve(Call call) {
        Commands.requireArity(call, call.count() % 2 == 1);
        long capacity = call.integer(2, "Bad capacity");
        long maxIterations = option(call, "MAXITERATIONS", settings.maxIterations, 1, CuckooHeader.MAX_ITERATIONS);
        long bucketSize = option(call, "BUCKETSIZE", settings.bucketSize, 1, CuckooHeader.MAX_BUCKET_SIZE);
        long expansion = option(call, "EXPANSION", settings.expansion, 0, CuckooHeader.MAX_EXPANSION);
        if (capacity < 2 * bucketSize || capacity > CuckooSettings.MAX_CAPACITY) {
            throw new CommandException(
                    "Capacity must be in the range [2 * BUCKETSIZE, " + CuckooSettings.MAX_CAPACITY + "]");
        }
        create(call, absent(call), CuckooHeader.sizedFor(capacity, bucketSize, maxIterations, expansion));
        call.reply().ok();
    }

    private static long option(Call call, String name, Setting<Long> fallback, int least, int most) {
        int position = Commands.find(call, 3, name);
        if (position < 0) {
            return fallback.get();
        }
        Commands.requireArity(call, position + 1 < call.count());
        long value = call.integer(position + 1, "Couldn't parse " + name);
        if (value < least || value > most) {
            throw new CommandException(name + ": value must be in the range [" + least + ", " + most + "]");
        }
        return value;
    }

    private void add(Call call, boolean onlyNew) {
        CuckooFilter filter = openForItems(call, true, settings.capacity.get());
        Bytes item = call.bytes(2);
        boolean wanted = !onlyNew || !filter.contains(item);
        if (wanted) {
            call.journalAs(List.of(INSERT, call.bytes(1), ITEMS, item), () -> {
                if (!filter.add(item)) {
                    throw new CommandException("Filter is full");
                }
            });
        }
        call.reply().bool(wanted);
    }

    private void insert(Call call, boolean onlyNew) {
        long capacity = settings.capacity.get();
        boolean mayCreate = true;
        int position = 2;
        for (; position < call.count() && Commands.letter(call, position, 0) != 'I'; position++) {
            switch (Commands.letter(call, position, 0)) {
                case 'C' -> capacity = capacity(call, ++position);
                case 'N' -> mayCreate = false;
                default -> throw new CommandException("Unknown argument received");
            }
        }
        int first = position + 1;
        Commands.requireArity(call, first < call.count());
        CuckooFilter filter = openForItems(call, mayCreate, capacity);
        call.reply().array(call.count() - first);
        call.journalAs(() -> insertEach(call, filter, first, onlyNew));
    }

    private long capacity(Call call, int position) {
        Commands.requireArity(call, position < call.count());
        long capacity = call.integer(position, "Bad capacity");
        if (capacity < (call.isRepeat() ? 1 : 2 * settings.bucketSize.get())
                || capacity > CuckooSettings.MAX_CAPACITY) {
            throw new CommandException(
                    "Capacity must be in the range [cf-bucket-size * 2, " + CuckooSettings.MAX_CAPACITY + "]");
        }
        return capacity;
    }

    /** Returns the request that adds the items which were stored. */
    private static List<Bytes> insertEach(Call call, CuckooFilter filter, int first, boolean onlyNew) {
        List<Bytes> request = new ArrayList<>(List.of(INSERT, call.bytes(1), ITEMS));
        Reply reply = call.reply();
        for (int position = first; position < call.count(); position++) {
            Bytes item = call.bytes(position);
            boolean known = onlyNew && filter.contains(item);
            boolean stored = !known && addIfRoom(call, filter, item);
            if (stored) {
                request.add(item);
            }
            if (!onlyNew && reply.protocol() == Protocol.RESP3) {
                reply.bool(stored);
            } else {
                reply.integer(stored ? 1 : known ? 0 : -1);
            }
        }
        return request.size() > 3 ? request : List.of();
    }

    private static boolean addIfRoom(Call call, CuckooFilter filter, Bytes item) {
        try {
            return filter.add(item);
        } catch (CommandException noRoomToGrow) {
            if (call.isRepeat()) {
                throw noRoomToGrow; // A replay must not drop the item in silence.
            }
            return false;
        }
    }

    private static void exists(Call call) {
        CuckooFilter filter = openIfFilter(call);
        for (int position = 2; position < call.count(); position++) {
            call.reply().bool(filter != null && filter.contains(call.bytes(position)));
        }
    }

    private static void count(Call call) {
        CuckooFilter filter = openIfFilter(call);
        call.reply().integer(filter == null ? 0 : filter.count(call.bytes(2)));
    }

    private static void info(Call call) {
        CuckooHeader header = CuckooHeader.read(Fields.header(existingMap(call)));
        long bytes = IntStream.range(0, header.subFilters())
                .mapToLong(number -> SUB_FILTER_OVERHEAD + (long) header.bytesOf(number))
                .sum();
        Reply reply = call.reply();
        reply.map(8);
        Commands.field(reply, "Size", FILTER_OVERHEAD + bytes);
        Commands.field(reply, "Number of buckets", header.buckets());
        Commands.field(reply, "Number of filters", header.subFilters());
        Commands.field(reply, "Number of items inserted", header.items());
        Commands.field(reply, "Number of items deleted", header.deletes());
        Commands.field(reply, "Bucket size", header.bucketSize());
        Commands.field(reply, "Expansion rate", header.expansion());
        Commands.field(reply, "Max iterations", header.maxIterations());
    }

    private static void debug(Call call) {
        CuckooHeader header = CuckooHeader.read(Fields.header(existingMap(call)));
        call.reply()
                .bulk("bktsize:" + header.bucketSize() + " buckets:" + header.buckets() + " items:" + header.items()
                        + " deletes:" + header.deletes() + " filters:" + header.subFilters() + " max_iterations:"
                        + header.maxIterations() + " expansion:" + header.expansion());
    }

    private static void scanDump(Call call) {
        long cursor = call.integerIn(2, 0, Long.MAX_VALUE, INVALID_POSITION);
        SortedMapValue filter = existingMap(call);
        if (CuckooHeader.read(Fields.header(filter)).items() == 0) {
            Chunks.reply(call.reply(), 0, null);
        } else if (cursor == 0) {
            Chunks.reply(call.reply(), Chunks.HEADER_CURSOR, Fields.header(filter));
        } else {
            Chunks.replyWithNext(call.reply(), filter, cursor, null);
        }
    }

    private static void loadChunk(Call call) {
        long cursor = call.integer(2, INVALID_POSITION);
        Bytes chunk = call.bytes(3);
        if (cursor == 0) {
            throw new CommandException(INVALID_POSITION);
        } else if (cursor == Chunks.HEADER_CURSOR) {
            CuckooFilter.create(call, absent(call), parseHeader(chunk));
        } else {
            String error = "Couldn't load chunk!";
            SortedMapValue filter = existingMap(call);
            if (chunk.isEmpty()) {
                throw new CommandException(error);
            }
            Chunks.load(filter, cursor, chunk, error, error);
        }
        call.reply().ok();
    }

    private static CuckooHeader parseHeader(Bytes chunk) {
        if (chunk.length() != CuckooHeader.BYTES) {
            throw new CommandException("Invalid header");
        }
        try {
            return CuckooHeader.read(chunk).checked();
        } catch (IllegalArgumentException damaged) {
            throw new CommandException("Couldn't create filter!");
        }
    }

    /** Opens the filter that is to take items. */
    private CuckooFilter openForItems(Call call, boolean mayCreate, long capacity) {
        SortedMapValue map = mayCreate ? Commands.open(call, CuckooCodec.TYPE) : existingMap(call);
        if (map.isEmpty()) {
            long bucketSize = settings.bucketSize.get();
            create(
                    call,
                    map,
                    CuckooHeader.sizedFor(
                            Math.max(capacity, 2 * bucketSize),
                            bucketSize,
                            settings.maxIterations.get(),
                            settings.expansion.get()));
        }
        CuckooFilter filter = new CuckooFilter(call, map);
        if (filter.header().subFilters() >= settings.maxSubFilters.get() && !call.isRepeat()) {
            throw new CommandException("Maximum expansions reached");
        }
        return filter;
    }

    private static void create(Call call, SortedMapValue map, CuckooHeader header) {
        Chunks.create(call, LOADCHUNK, header.toBytes(), () -> CuckooFilter.create(call, map, header));
    }

    private static @Nullable CuckooFilter openIfFilter(Call call) {
        SortedMapValue map = Commands.openUnlessOtherType(call, CuckooCodec.TYPE);
        return map == null || map.isEmpty() ? null : new CuckooFilter(call, map);
    }

    /** Throws the error if the key is missing or holds another type. */
    private static CuckooFilter existing(Call call, String error) {
        CuckooFilter filter = openIfFilter(call);
        if (filter == null) {
            throw new CommandException(error);
        }
        return filter;
    }

    private static SortedMapValue existingMap(Call call) {
        return Commands.openExisting(call, 1, CuckooCodec.TYPE, NOT_FOUND);
    }

    private static SortedMapValue absent(Call call) {
        SortedMapValue map = Commands.open(call, CuckooCodec.TYPE);
        if (!map.isEmpty()) {
            throw new CommandException("ERR item exists");
        }
        return map;
    }
}
