package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedMapValue;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code BF} commands. A write journals what it has really done, so that a replay needs neither settings nor limits. */
final class BloomCommands {

    private static final Family BLOOM = Family.of("bf", "bloom");
    private static final Bytes MADD = Bytes.of("BF.MADD");
    private static final Bytes LOADCHUNK = Bytes.of("BF.LOADCHUNK");
    private static final String NOT_FOUND = "ERR not found";

    private final BloomSettings settings;

    BloomCommands(BloomSettings settings) {
        this.settings = settings;
    }

    List<Command> commands() {
        return List.of(
                Commands.write(
                                BLOOM,
                                "BF.RESERVE",
                                "key error-rate:double capacity:integer [EXPANSION expansion:integer] [NONSCALING]")
                        .summary("Creates an empty Bloom filter.")
                        .arity(-4)
                        .flags(Flag.FAST)
                        .handler(this::reserve),
                Commands.write(BLOOM, "BF.ADD", "key item")
                        .summary("Adds an item to a Bloom filter, and returns whether it is new.")
                        .arity(3)
                        .flags(Flag.BRIEF)
                        .handler(this::add),
                Commands.write(BLOOM, "BF.MADD", "key item...")
                        .summary("Adds items to a Bloom filter, and tells of each whether it is new.")
                        .arity(-3)
                        .handler(call -> addEach(call, openOrCreate(call, this::defaultShape), 2)),
                Commands.write(
                                BLOOM,
                                "BF.INSERT",
                                "key [CAPACITY capacity:integer] [ERROR error:double] [EXPANSION expansion:integer]"
                                        + " [NOCREATE] [NONSCALING] ITEMS item...")
                        .summary("Adds items, first creating the Bloom filter as described if it does not exist.")
                        .arity(-4)
                        .handler(this::insert),
                Commands.read(BLOOM, "BF.EXISTS", "key item")
                        .summary("Tells whether an item may have been added to a Bloom filter.")
                        .arity(3)
                        .flags(Flag.BRIEF)
                        .handler(BloomCommands::exists),
                Commands.read(BLOOM, "BF.MEXISTS", "key item...")
                        .summary("Tells of each item whether it may have been added to a Bloom filter.")
                        .arity(-3)
                        .handler(call -> {
                            call.reply().array(call.count() - 2);
                            exists(call);
                        }),
                Commands.read(BLOOM, "BF.CARD", "key")
                        .summary("Counts the items that were new when they were added to a Bloom filter.")
                        .arity(2)
                        .flags(Flag.FAST)
                        .handler(BloomCommands::card),
                Commands.read(BLOOM, "BF.INFO", "key [CAPACITY | SIZE | FILTERS | ITEMS | EXPANSION]")
                        .summary("Describes a Bloom filter.")
                        .arity(-2)
                        .flags(Flag.FAST)
                        .handler(BloomCommands::info),
                Commands.read(BLOOM, "BF.DEBUG", "key")
                        .summary("Describes each sub-filter of a Bloom filter.")
                        .arity(2)
                        .handler(BloomCommands::debug),
                Commands.read(BLOOM, "BF.SCANDUMP", "key iterator:integer")
                        .summary("Returns the next chunk of a Bloom filter, for BF.LOADCHUNK.")
                        .arity(3)
                        .handler(BloomCommands::scanDump),
                Commands.write(BLOOM, "BF.LOADCHUNK", "key iterator:integer data")
                        .summary("Restores a chunk from BF.SCANDUMP.")
                        .arity(4)
                        .flags(Flag.VERBATIM)
                        .handler(BloomCommands::loadChunk));
    }

    private void reserve(Call call) {
        Commands.requireArity(call, call.count() <= 7);
        double errorRate = BloomSettings.usableRate(
                call.decimal(2, "ERR bad error rate"),
                () -> new CommandException("ERR error rate must be in the range (0.000000, 1.000000)"));
        long capacity = within(call.integer(3, "ERR bad capacity"), "capacity", 1, BloomSettings.MAX_CAPACITY);
        long expansion = settings.expansion.get();
        boolean nonScaling = Commands.find(call, 4, "NONSCALING") > 0;
        int option = Commands.find(call, 4, "EXPANSION");
        if (option == call.count() - 1) {
            throw new CommandException("ERR no expansion");
        } else if (option > 0) {
            expansion = call.integer(option + 1, "ERR bad expansion");
            if (nonScaling && expansion != 0) {
                throw new CommandException("Nonscaling filters cannot expand");
            }
        }
        int factor = (int) within(expansion, "expansion", 0, BloomSettings.MAX_EXPANSION);
        if (open(call) != null) {
            throw new CommandException("ERR item exists");
        }
        create(call, BloomHeader.sizedFor(capacity, errorRate, factor, !nonScaling && factor > 0));
        call.reply().ok();
    }

    private static long within(long value, String name, long least, long most) {
        if (value < least || value > most) {
            throw new CommandException("ERR " + name + " must be in the range [" + least + ", " + most + "]");
        }
        return value;
    }

    private void add(Call call) {
        addItems(call, openOrCreate(call, this::defaultShape), 2);
    }

    private void insert(Call call) {
        long capacity = settings.capacity.get();
        double errorRate = settings.errorRate.get();
        long expansion = settings.expansion.get();
        boolean mayCreate = true;
        boolean scaling = true;
        int position = 2;
        for (; position < call.count() && Commands.letter(call, position, 0) != 'I'; position++) {
            char initial = Commands.letter(call, position, 0);
            Commands.requireArity(call, position + 1 < call.count() || (initial != 'C' && initial != 'E'));
            if (initial == 'C') {
                capacity = call.integerIn(++position, 1, BloomSettings.MAX_CAPACITY, "Bad capacity");
            } else if (initial == 'E' && Commands.letter(call, position, 1) == 'R') {
                errorRate = BloomSettings.usableRate(
                        call.decimal(++position, "Bad error rate"), () -> new CommandException("Bad error rate"));
            } else if (initial == 'E') {
                expansion = call.integerIn(++position, 0, BloomSettings.MAX_EXPANSION, "Bad expansion");
            } else if (initial == 'N' && Commands.letter(call, position, 2) == 'C') {
                mayCreate = false;
            } else if (initial == 'N') {
                scaling = false;
            } else {
                throw new CommandException("Unknown argument received");
            }
        }
        Commands.requireArity(call, position + 1 < call.count());
        BloomHeader shape = BloomHeader.sizedFor(capacity, errorRate, (int) expansion, scaling && expansion > 0);
        addEach(call, mayCreate ? openOrCreate(call, () -> shape) : existing(call), position + 1);
    }

    private static void addEach(Call call, Membership filter, int first) {
        int begun = call.reply().begin();
        call.reply().endArray(begun, addItems(call, filter, first));
    }

    private static void exists(Call call) {
        Membership filter;
        try {
            filter = open(call);
        } catch (CommandException e) {
            if (!Commands.isWrongType(e)) {
                throw e;
            }
            filter = null;
        }
        for (int position = 2; position < call.count(); position++) {
            call.reply().bool(filter != null && filter.contains(call.bytes(position)));
        }
    }

    private static void card(Call call) {
        Membership filter = open(call);
        call.reply().integer(filter == null ? 0 : filter.summary().items());
    }

    private static void info(Call call) {
        Commands.requireArity(call, call.count() <= 3);
        Membership.Summary summary = existing(call).summary();
        boolean all = call.count() == 2;
        List<InfoField> fields = Stream.of(
                        new InfoField("CAPACITY", "Capacity", summary.capacity()),
                        new InfoField("SIZE", "Size", summary.bytes()),
                        new InfoField("FILTERS", "Number of filters", summary.subFilters()),
                        new InfoField("ITEMS", "Number of items inserted", summary.items()),
                        new InfoField("EXPANSION", "Expansion rate", summary.expansion()))
                .filter(field -> all || call.is(2, field.token()))
                .toList();
        if (fields.isEmpty()) {
            throw new CommandException("Invalid information value");
        }
        Reply reply = call.reply();
        boolean labelled = all || reply.protocol() == Protocol.RESP3;
        if (labelled) {
            reply.map(fields.size());
        } else {
            reply.array(1);
        }
        fields.forEach(field -> field.write(reply, labelled));
    }

    private static void debug(Call call) {
        BloomHeader header = BloomHeader.read(Fields.header(existingMap(call)));
        int hashWidth = (header.options() & BloomHeader.HASH_64) != 0 ? Long.SIZE : Integer.SIZE;
        call.reply().array(1 + header.subFilters().size());
        call.reply().bulk("size:" + header.items());
        for (SubFilter each : header.subFilters()) {
            call.reply()
                    .bulk("bytes:" + each.bytes() + " bits:" + each.bits() + " hashes:" + each.probes() + " hashwidth:"
                            + hashWidth + " capacity:" + each.capacity() + " size:" + each.items() + " ratio:"
                            + sixDigits(each.errorRate()));
        }
    }

    /** Formats a rate as C's {@code %g} does. */
    private static String sixDigits(double rate) {
        BigDecimal rounded = new BigDecimal(rate)
                .round(new MathContext(6, RoundingMode.HALF_EVEN))
                .stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= -4
                ? rounded.toPlainString()
                : rounded.movePointLeft(exponent).toPlainString() + (exponent > -10 ? "e-0" : "e-") + -exponent;
    }

    private static void scanDump(Call call) {
        SortedMapValue filter = existingMap(call);
        long cursor = call.integer(2, "Second argument must be numeric");
        if (cursor == 0) {
            Chunks.reply(
                    call.reply(),
                    Chunks.HEADER_CURSOR,
                    BloomHeader.read(Fields.header(filter)).toBytes());
        } else {
            Chunks.replyWithNext(call.reply(), filter, cursor, Bytes.EMPTY);
        }
    }

    private static void loadChunk(Call call) {
        long cursor = call.integer(2, "ERR Second argument must be numeric");
        Bytes chunk = call.bytes(3);
        String badData = "ERR received bad data";
        if (cursor == Chunks.HEADER_CURSOR && open(call) == null) {
            BloomHeader header;
            try {
                header = BloomHeader.parse(chunk);
            } catch (IllegalArgumentException damaged) {
                throw new CommandException(badData);
            }
            new BloomFilter(call, Commands.open(call, BloomCodec.TYPE)).create(header);
        } else {
            String outside = cursor <= 0 || cursor < chunk.length() ? badData : "ERR invalid offset - no link found";
            Chunks.load(existingMap(call), cursor, chunk, outside, "ERR invalid chunk - Too big for current filter");
        }
        call.reply().ok();
    }

    /**
     * Adds the items from the position on, with a reply for each, and returns the number of replies. The replies end with
     * an error at the first item that does not fit.
     */
    private static int addItems(Call call, Membership filter, int first) {
        Additions additions = new Additions(call, filter, first);
        if (filter instanceof BloomFilter) {
            call.journalAs(additions);
        } else {
            additions.get(); // The journal gets the changes to the string.
        }
        return additions.next - first;
    }

    private BloomHeader defaultShape() {
        int expansion = settings.expansion.get().intValue();
        return BloomHeader.sizedFor(settings.capacity.get(), settings.errorRate.get(), expansion, expansion > 0);
    }

    /** Returns null if the key does not exist. */
    private static @Nullable Membership open(Call call) {
        SortedMapValue map = Commands.openUnlessOtherType(call, BloomCodec.TYPE);
        if (map == null) {
            return new StringBloomFilter(call);
        }
        return map.isEmpty() ? null : new BloomFilter(call, map);
    }

    private static Membership openOrCreate(Call call, Supplier<BloomHeader> shape) {
        Membership filter = open(call);
        return filter != null ? filter : create(call, shape.get());
    }

    private static BloomFilter create(Call call, BloomHeader header) {
        BloomFilter filter = new BloomFilter(call, Commands.open(call, BloomCodec.TYPE));
        Chunks.create(call, LOADCHUNK, header.toBytes(), () -> filter.create(header));
        return filter;
    }

    private static Membership existing(Call call) {
        Membership filter = open(call);
        if (filter == null) {
            throw new CommandException(NOT_FOUND);
        }
        return filter;
    }

    private static SortedMapValue existingMap(Call call) {
        if (existing(call) instanceof StringBloomFilter) {
            throw new CommandException(
                    "ERR the filter is stored as a string, in a format that RedisBloom does not have; copy it with DUMP and RESTORE");
        }
        return Commands.open(call, BloomCodec.TYPE);
    }

    /** Adds a request's items, and returns the request that adds those which were new. */
    private static final class Additions implements Supplier<List<Bytes>> {

        private final Call call;
        private final Membership filter;
        private int next;

        Additions(Call call, Membership filter, int first) {
            this.call = call;
            this.filter = filter;
            this.next = first;
        }

        @Override
        public List<Bytes> get() {
            List<Bytes> request = new ArrayList<>(2 + call.count() - next);
            request.add(MADD);
            request.add(call.bytes(1));
            try {
                while (next < call.count()) {
                    Bytes item = call.bytes(next++);
                    boolean isNew = filter.add(item);
                    call.reply().bool(isNew);
                    if (isNew) {
                        request.add(item);
                    }
                }
            } catch (CommandException full) {
                call.reply().error(full.reply());
            }
            return request.size() > 2 ? request : List.of();
        }
    }

    /** A field of {@code BF.INFO}. */
    private record InfoField(
            String token, String label, @Nullable Number value) {

        void write(Reply reply, boolean labelled) {
            if (labelled) {
                reply.status(label);
            }
            if (value == null) {
                reply.nil();
            } else {
                reply.integer(value.longValue());
            }
        }
    }
}
