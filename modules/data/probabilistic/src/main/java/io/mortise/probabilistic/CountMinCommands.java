package io.mortise.probabilistic;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.List;

/** The {@code CMS} commands. */
final class CountMinCommands {

    private static final Family CMS = Family.of("cms", "cms");

    private CountMinCommands() {}

    static List<Command> commands() {
        return List.of(
                write("CMS.INITBYDIM", "key width:integer depth:integer")
                        .summary("Creates a count-min sketch of the given size.")
                        .arity(4)
                        .flags(Flag.FAST)
                        .handler(CountMinCommands::initByDimensions),
                write("CMS.INITBYPROB", "key error:double probability:double")
                        .summary(
                                "Creates a count-min sketch that exceeds the given error with at most the given probability.")
                        .arity(4)
                        .flags(Flag.FAST)
                        .handler(CountMinCommands::initByProbability),
                write("CMS.INCRBY", "key <item increment:integer>...")
                        .summary("Raises the counts of items in a count-min sketch, and returns them.")
                        .arity(-4)
                        .handler(CountMinCommands::increment),
                Commands.read(CMS, "CMS.QUERY", "key item...")
                        .summary("Estimates the counts of items in a count-min sketch.")
                        .arity(-3)
                        .handler(CountMinCommands::query),
                write("CMS.MERGE", "destination:key numkeys:integer source:key... [WEIGHTS weight:integer...]")
                        .summary("Replaces a count-min sketch's counts by the weighted sum of other sketches.")
                        .arity(-4)
                        .keys(
                                KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.UPDATE),
                                KeySpec.counted(2, KeyFlag.READ, KeyFlag.ACCESS))
                        .handler(CountMinCommands::merge),
                Commands.read(CMS, "CMS.INFO", "key")
                        .summary("Returns a count-min sketch's width, depth and total count.")
                        .arity(2)
                        .flags(Flag.FAST)
                        .handler(CountMinCommands::info));
    }

    private static Command.Builder write(String name, String syntax) {
        return Commands.write(CMS, name, syntax).flags(Flag.VERBATIM);
    }

    private static void initByDimensions(Call call) {
        requireAbsent(call);
        create(
                call,
                call.integerIn(2, 1, Long.MAX_VALUE, "CMS: invalid width"),
                call.integerIn(3, 1, Long.MAX_VALUE, "CMS: invalid depth"));
    }

    private static void initByProbability(Call call) {
        requireAbsent(call);
        double error = fraction(call, 2, "CMS: invalid overestimation value");
        double probability = fraction(call, 3, "CMS: invalid prob value");
        // Each row halves the probability. RedisBloom works in single precision, which decides how 0.125 is rounded.
        float halvings = (float) StrictMath.log10((float) probability) / (float) StrictMath.log10(0.5);
        create(call, (long) Math.ceil(2 / error), (long) Math.ceil(halvings));
    }

    private static double fraction(Call call, int position, String error) {
        double fraction = call.decimal(position, error);
        if (fraction <= 0 || fraction >= 1) {
            throw new CommandException(error);
        }
        return fraction;
    }

    private static void requireAbsent(Call call) {
        if (call.keyspace().exists(call.key(1))) {
            throw new CommandException("CMS: key already exists");
        }
    }

    private static void create(Call call, long width, long depth) {
        if (depth < 1 || width > Long.MAX_VALUE / depth) {
            throw new CommandException("CMS: invalid init arguments");
        }
        double bytes = CountMinSketch.counterBytes(width, depth);
        Commands.requireRoom(call, bytes);
        SortedMapValue map = Commands.open(call, CountMinCodec.TYPE);
        Fields.allocate(map, 0, (long) bytes);
        CountMinSketch.putHeader(map, (int) width, (int) depth, 0);
        call.reply().ok();
    }

    private static void increment(Call call) {
        Commands.requireArity(call, call.count() % 2 == 0);
        CountMinSketch sketch = open(call, 1);
        long[] amounts = new long[call.count() / 2 - 1];
        for (int index = 0; index < amounts.length; index++) {
            amounts[index] = call.integer(3 + 2 * index, "CMS: Cannot parse number");
            if (amounts[index] < 0) {
                throw new CommandException("CMS: Number cannot be negative");
            }
        }
        call.reply().array(amounts.length);
        for (int index = 0; index < amounts.length; index++) {
            long count = sketch.increment(call.bytes(2 + 2 * index), amounts[index]);
            if (count == CountMinSketch.MAX_COUNT && !call.isRepeat()) { // An error would stop a replay.
                call.reply().error("CMS: INCRBY overflow");
            } else {
                call.reply().integer(count);
            }
        }
    }

    private static void query(Call call) {
        CountMinSketch sketch = open(call, 1);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            call.reply().integer(sketch.count(call.bytes(position)));
        }
    }

    private static void merge(Call call) {
        CountMinSketch destination = open(call, 1);
        long count = call.integer(2, "CMS: invalid numkeys");
        int keyword = Commands.find(call, 3, "WEIGHTS");
        if (count <= 0) {
            throw new CommandException("CMS: Number of keys must be positive");
        } else if (keyword < 0 && count != call.count() - 3) {
            throw new CommandException("CMS: wrong number of keys");
        } else if (keyword > 0 && (count != keyword - 3 || count != call.count() - keyword - 1)) {
            throw new CommandException("CMS: wrong number of keys/weights");
        }
        List<CountMinSketch> sources = new ArrayList<>();
        long[] weights = new long[(int) count];
        for (int index = 0; index < weights.length; index++) {
            weights[index] = keyword < 0 ? 1 : call.integer(keyword + 1 + index, "CMS: invalid weight value");
            CountMinSketch source = open(call, 3 + index);
            if (source.width() != destination.width() || source.depth() != destination.depth()) {
                throw new CommandException("CMS: width/depth is not equal");
            }
            sources.add(source);
        }
        try {
            destination.setToSum(sources, weights);
        } catch (ArithmeticException overflow) {
            throw new CommandException("CMS: MERGE overflow");
        }
        call.reply().ok();
    }

    private static void info(Call call) {
        CountMinSketch sketch = open(call, 1);
        call.reply().map(3);
        Commands.field(call.reply(), "width", sketch.width());
        Commands.field(call.reply(), "depth", sketch.depth());
        Commands.field(call.reply(), "count", sketch.total());
    }

    private static CountMinSketch open(Call call, int position) {
        return new CountMinSketch(Commands.openExisting(call, position, CountMinCodec.TYPE, "CMS: key does not exist"));
    }
}
