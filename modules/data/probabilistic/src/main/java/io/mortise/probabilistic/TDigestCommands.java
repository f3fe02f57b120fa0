package io.mortise.probabilistic;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The {@code TDIGEST} commands. */
final class TDigestCommands {

    private static final Family TDIGEST = Family.of("tdigest", "tdigest");
    private static final String ERROR = "ERR T-Digest: ";
    private static final int DEFAULT_COMPRESSION = 100;

    /** The size of RedisBloom's structure, which TDIGEST.INFO includes. */
    private static final int OVERHEAD = 80;

    private TDigestCommands() {}

    static List<Command> commands() {
        return List.of(
                write("TDIGEST.CREATE", "key [COMPRESSION compression:integer]")
                        .summary("Creates an empty t-digest.")
                        .arity(-2)
                        .flags(Flag.FAST)
                        .handler(TDigestCommands::create),
                write("TDIGEST.ADD", "key value:double...")
                        .summary("Adds observations to a t-digest.")
                        .arity(-3)
                        .handler(TDigestCommands::add),
                write("TDIGEST.RESET", "key")
                        .summary("Empties a t-digest.")
                        .arity(2)
                        .flags(Flag.FAST)
                        .handler(TDigestCommands::reset),
                write(
                                "TDIGEST.MERGE",
                                "destination:key numkeys:integer source:key... [COMPRESSION compression:integer] [OVERRIDE]")
                        .summary("Adds t-digests to another, which is created if need be.")
                        .arity(-4)
                        .keys(
                                KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.UPDATE),
                                KeySpec.counted(2, KeyFlag.READ, KeyFlag.ACCESS))
                        .handler(TDigestCommands::merge),
                read("TDIGEST.MIN", "key")
                        .summary("Returns a t-digest's lowest observation.")
                        .arity(2)
                        .handler(call -> extreme(call, false)),
                read("TDIGEST.MAX", "key")
                        .summary("Returns a t-digest's highest observation.")
                        .arity(2)
                        .handler(call -> extreme(call, true)),
                read("TDIGEST.QUANTILE", "key quantile:double...")
                        .summary("Estimates the values below which the given fractions of the observations lie.")
                        .arity(-3)
                        .handler(TDigestCommands::quantile),
                read("TDIGEST.CDF", "key value:double...")
                        .summary("Estimates the fractions of the observations that lie below the given values.")
                        .arity(-3)
                        .handler(TDigestCommands::cdf),
                read("TDIGEST.RANK", "key value:double...")
                        .summary("Estimates how many observations lie below each value.")
                        .arity(-3)
                        .handler(call -> rank(call, false)),
                read("TDIGEST.REVRANK", "key value:double...")
                        .summary("Estimates how many observations lie above each value.")
                        .arity(-3)
                        .handler(call -> rank(call, true)),
                read("TDIGEST.BYRANK", "key rank:integer...")
                        .summary("Estimates the observations with the given ranks, counted from the lowest.")
                        .arity(-3)
                        .handler(call -> byRank(call, false)),
                read("TDIGEST.BYREVRANK", "key rank:integer...")
                        .summary("Estimates the observations with the given ranks, counted from the highest.")
                        .arity(-3)
                        .handler(call -> byRank(call, true)),
                Commands.read(TDIGEST, "TDIGEST.TRIMMED_MEAN", "key low-quantile:double high-quantile:double")
                        .summary("Estimates the mean of the observations between two quantiles.")
                        .arity(4)
                        .handler(TDigestCommands::trimmedMean),
                read("TDIGEST.INFO", "key")
                        .summary("Describes a t-digest.")
                        .arity(2)
                        .handler(TDigestCommands::info));
    }

    private static Command.Builder write(String name, String syntax) {
        return Commands.write(TDIGEST, name, syntax).flags(Flag.VERBATIM);
    }

    private static Command.Builder read(String name, String syntax) {
        return Commands.read(TDIGEST, name, syntax).flags(Flag.FAST);
    }

    private static void create(Call call) {
        Commands.requireArity(call, call.count() == 2 || call.count() == 4);
        SortedMapValue map = Commands.open(call, TDigestCodec.TYPE);
        if (!map.isEmpty()) {
            throw error("key already exists");
        }
        if (call.count() == 4 && Commands.find(call, 2, "COMPRESSION") < 0) {
            throw error("wrong keyword");
        }
        new TDigest(map, call.count() == 4 ? compression(call, 3) : DEFAULT_COMPRESSION).save();
        call.reply().ok();
    }

    private static double compression(Call call, int position) {
        double compression = (double) call.integer(position, ERROR + "error parsing compression parameter");
        if (compression <= 0) {
            throw error("compression parameter needs to be a positive integer");
        }
        Commands.requireRoom(call, TDigest.capacityFor(compression) * Centroid.BYTES);
        return compression;
    }

    private static void add(Call call) {
        TDigest digest = open(call, 1);
        double[] values = numbers(call, position -> {
            double value = call.decimal(position, ERROR + "error parsing val parameter");
            if (Double.isInfinite(value)) {
                throw error("val parameter needs to be a finite number");
            }
            return value;
        });
        requireCountable(digest.weight() + values.length);
        digest.reserve(values.length);
        for (double value : values) {
            digest.add(value, 1);
        }
        digest.presort(values.length);
        digest.save();
        call.reply().ok();
    }

    private static void reset(Call call) {
        double compression = open(call, 1).compression();
        new TDigest(Commands.open(call, TDigestCodec.TYPE), compression).save();
        call.reply().ok();
    }

    private static void merge(Call call) {
        SortedMapValue destination = Commands.open(call, TDigestCodec.TYPE);
        long count = call.integer(2, ERROR + "error parsing numkeys");
        if (count <= 0) {
            throw error("numkeys needs to be a positive integer");
        }
        Commands.requireArity(call, count <= call.count() - 3);
        int options = 3 + (int) count;
        int keyword = Commands.find(call, options, "COMPRESSION");
        boolean override = Commands.find(call, options, "OVERRIDE") > 0;
        Commands.requireArity(call, keyword + 1 < call.count());
        if (options < call.count() && keyword < 0 && !override) {
            throw error("wrong keyword");
        }
        double given = keyword > 0 ? compression(call, keyword + 1) : 0;
        List<TDigest> sources = new ArrayList<>();
        IntStream.range(3, options).forEach(position -> sources.add(open(call, position)));
        double compression =
                sources.stream().mapToDouble(TDigest::compression).max().orElseThrow();
        if (!override && !destination.isEmpty()) {
            sources.add(0, new TDigest(destination));
            compression = sources.get(0).compression();
        }
        requireCountable(sources.stream().mapToDouble(TDigest::weight).sum());
        TDigest sum = new TDigest(SortedMapValue.inMemory(), given > 0 ? given : compression);
        sources.forEach(sum::addAll);
        sum.copyTo(destination);
        call.keyspace().persist(call.key(1)); // Redis replaces the key.
        call.reply().ok();
    }

    private static void requireCountable(double weight) {
        if (weight >= TDigest.MAX_WEIGHT) {
            throw error("overflow detected");
        }
    }

    private static void extreme(Call call, boolean highest) {
        TDigest digest = open(call, 1);
        call.reply().decimal(digest.weight() == 0 ? Double.NaN : highest ? digest.max() : digest.min());
    }

    private static void quantile(Call call) {
        TDigest digest = open(call, 1);
        double[] fractions = numbers(call, position -> {
            double fraction = call.decimal(position, ERROR + "error parsing quantile");
            if (fraction < 0 || fraction > 1) {
                throw error("quantile should be in [0,1]");
            }
            return fraction;
        });
        replyWithEach(call, fractions, digest.distribution()::quantile);
    }

    private static void cdf(Call call) {
        TDigest digest = open(call, 1);
        double[] values = numbers(call, position -> call.decimal(position, ERROR + "error parsing cdf"));
        replyWithEach(call, values, digest.distribution()::fractionBelow);
    }

    /** The rank is -2 in an empty digest, and -1 before the first observation. */
    private static void rank(Call call, boolean reverse) {
        TDigest digest = open(call, 1);
        double[] values = numbers(call, position -> call.decimal(position, ERROR + "error parsing value"));
        Distribution distribution = digest.distribution();
        long total = (long) digest.weight();
        call.reply().array(values.length);
        for (double value : values) {
            double below = distribution.fractionBelow(value) * digest.weight();
            if (total == 0) {
                call.reply().integer(-2);
            } else if (reverse ? value > digest.max() : value < digest.min()) {
                call.reply().integer(-1);
            } else {
                call.reply().integer(reverse ? total - Math.round(below) : (long) Math.ceil(below - 0.5));
            }
        }
    }

    private static void byRank(Call call, boolean reverse) {
        TDigest digest = open(call, 1);
        double[] ranks = numbers(call, position -> {
            long rank = call.integer(position, ERROR + "error parsing rank");
            if (rank < 0) {
                throw error("rank needs to be non negative");
            }
            return (double) rank;
        });
        Distribution distribution = digest.distribution();
        double total = digest.weight();
        replyWithEach(call, ranks, rank -> {
            if (total == 0) {
                return Double.NaN;
            } else if (rank == 0) {
                return reverse ? digest.max() : digest.min();
            } else if (rank >= total) {
                return reverse ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            }
            return distribution.quantile((reverse ? total - rank - 1 : rank) / total);
        });
    }

    private static void trimmedMean(Call call) {
        TDigest digest = open(call, 1);
        double low = call.decimal(2, ERROR + "error parsing low_cut_percentile");
        double high = call.decimal(3, ERROR + "error parsing high_cut_percentile");
        if (Math.min(low, high) < 0 || Math.max(low, high) > 1) {
            throw error("low_cut_percentile and high_cut_percentile should be in [0,1]");
        }
        if (low >= high) {
            throw error("low_cut_percentile should be lower than high_cut_percentile");
        }
        call.reply().decimal(digest.distribution().trimmedMean(low, high));
    }

    private static void info(Call call) {
        TDigest digest = open(call, 1);
        Reply reply = call.reply();
        reply.map(9);
        Commands.field(reply, "Compression", (long) digest.compression());
        Commands.field(reply, "Capacity", digest.capacity());
        Commands.field(reply, "Merged nodes", digest.merged());
        Commands.field(reply, "Unmerged nodes", digest.unmerged());
        Commands.field(reply, "Merged weight", (long) digest.mergedWeight());
        Commands.field(reply, "Unmerged weight", (long) digest.unmergedWeight());
        Commands.field(reply, "Observations", (long) digest.weight());
        Commands.field(reply, "Total compressions", digest.compressions());
        Commands.field(reply, "Memory usage", OVERHEAD + (long) digest.capacity() * Centroid.BYTES);
    }

    /** Parses all arguments after the key. */
    private static double[] numbers(Call call, IntToDoubleFunction parser) {
        double[] numbers = new double[call.count() - 2];
        Arrays.setAll(numbers, index -> parser.applyAsDouble(index + 2));
        return numbers;
    }

    private static void replyWithEach(Call call, double[] inputs, DoubleUnaryOperator estimate) {
        call.reply().array(inputs.length);
        for (double input : inputs) {
            call.reply().decimal(estimate.applyAsDouble(input));
        }
    }

    private static TDigest open(Call call, int position) {
        return new TDigest(Commands.openExisting(call, position, TDigestCodec.TYPE, ERROR + "key does not exist"));
    }

    private static CommandException error(String message) {
        return new CommandException(ERROR + message);
    }
}
