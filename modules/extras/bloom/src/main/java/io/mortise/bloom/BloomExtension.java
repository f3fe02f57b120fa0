package io.mortise.bloom;

import io.mortise.api.Extension;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Publishes the {@code BF} commands. */
@Component(service = Extension.class)
public final class BloomExtension implements Extension {

    private static final Family BLOOM = Family.of("bf");
    private static final String NOT_FOUND = "ERR not found";

    @Override
    public List<Command> commands() {
        return List.of(
                write("BF.RESERVE", "key error-rate:double capacity:integer [EXPANSION expansion:integer] [NONSCALING]")
                        .summary("Creates an empty filter.")
                        .arity(-4)
                        .handler(BloomExtension::reserve),
                write("BF.ADD", "key item")
                        .summary("Adds an item, and returns whether it is new.")
                        .arity(3)
                        .handler(call -> call.reply()
                                .bool(open(call, BloomParameters.DEFAULT).add(call.bytes(2)))),
                write("BF.MADD", "key item...")
                        .summary("Adds items, and tells of each whether it is new.")
                        .arity(-3)
                        .handler(call -> addFrom(call, 2, open(call, BloomParameters.DEFAULT))),
                write(
                                "BF.INSERT",
                                "key [CAPACITY capacity:integer] [ERROR error:double] [EXPANSION expansion:integer]"
                                        + " [NOCREATE] [NONSCALING] ITEMS item...")
                        .summary("Adds items, first creating the filter as described if it does not exist.")
                        .arity(-4)
                        .handler(BloomExtension::insert),
                read("BF.EXISTS", "key item")
                        .summary("Tells whether an item may have been added.")
                        .arity(3)
                        .handler(call -> call.reply().bool(new ScalableBloomFilter(call).contains(call.bytes(2)))),
                read("BF.MEXISTS", "key item...")
                        .summary("Tells of each item whether it may have been added.")
                        .arity(-3)
                        .handler(BloomExtension::existEach),
                read("BF.CARD", "key")
                        .summary("Counts the items that were new when they were added.")
                        .arity(2)
                        .handler(call -> call.reply().integer(new ScalableBloomFilter(call).items())),
                read("BF.INFO", "key [CAPACITY | SIZE | FILTERS | ITEMS | EXPANSION]")
                        .summary("Describes a filter.")
                        .arity(-2)
                        .handler(BloomExtension::info));
    }

    private static Command.Builder write(String name, String syntax) {
        return BLOOM.command(name, syntax)
                .flags(Flag.WRITE, Flag.DENY_OOM)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.INSERT));
    }

    private static Command.Builder read(String name, String syntax) {
        return BLOOM.command(name, syntax)
                .flags(Flag.READ_ONLY, Flag.FAST)
                .keys(KeySpec.at(1, KeyFlag.READ, KeyFlag.ACCESS));
    }

    private static void reserve(Call call) {
        BloomParameters parameters = BloomParameters.reserved(call);
        ScalableBloomFilter filter = new ScalableBloomFilter(call);
        if (filter.exists()) {
            throw new CommandException("ERR item exists");
        }
        filter.create(parameters);
        call.reply().ok();
    }

    private static void insert(Call call) {
        BloomParameters parameters = BloomParameters.DEFAULT;
        boolean create = true;
        Options options = call.options(2);
        while (options.hasNext() && !options.accept("ITEMS")) {
            if (options.accept("NOCREATE")) {
                create = false;
            } else {
                parameters = parameters.with(call, options);
            }
        }
        if (!options.hasNext()) {
            throw CommandException.wrongArity(call.command());
        }
        addFrom(call, options.position(), create ? open(call, parameters) : existing(call));
    }

    /** The reply ends with an error at the first item that does not fit. */
    private static void addFrom(Call call, int first, ScalableBloomFilter filter) {
        int begun = call.reply().begin();
        int next = first;
        try {
            while (next < call.count()) {
                call.reply().bool(filter.add(call.bytes(next++)));
            }
        } catch (CommandException full) {
            call.reply().error(full.reply());
        }
        call.reply().endArray(begun, next - first);
    }

    private static void existEach(Call call) {
        ScalableBloomFilter filter = new ScalableBloomFilter(call);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            call.reply().bool(filter.contains(call.bytes(position)));
        }
    }

    private static void info(Call call) {
        if (call.count() > 3) {
            throw CommandException.wrongArity(call.command());
        }
        ScalableBloomFilter filter = existing(call);
        boolean all = call.count() == 2;
        List<InfoField> fields = Stream.of(
                        new InfoField("CAPACITY", "Capacity", filter.capacity()),
                        new InfoField("SIZE", "Size", filter.size()),
                        new InfoField("FILTERS", "Number of filters", (long) filter.layerCount()),
                        new InfoField("ITEMS", "Number of items inserted", filter.items()),
                        new InfoField(
                                "EXPANSION",
                                "Expansion rate",
                                filter.expansion() == BloomParameters.NON_SCALING
                                        ? null
                                        : Long.valueOf(filter.expansion())))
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

    private static ScalableBloomFilter open(Call call, BloomParameters parameters) {
        ScalableBloomFilter filter = new ScalableBloomFilter(call);
        if (!filter.exists()) {
            filter.create(parameters);
        }
        return filter;
    }

    private static ScalableBloomFilter existing(Call call) {
        ScalableBloomFilter filter = new ScalableBloomFilter(call);
        if (!filter.exists()) {
            throw new CommandException(NOT_FOUND);
        }
        return filter;
    }

    /** A field of {@code BF.INFO}. */
    private record InfoField(
            String token, String label, @Nullable Long value) {

        void write(Reply reply, boolean labelled) {
            if (labelled) {
                reply.status(label);
            }
            if (value == null) {
                reply.nil();
            } else {
                reply.integer(value);
            }
        }
    }
}
