package io.mortise.vectorsets;

import static io.mortise.api.command.Flag.LONG_RUNNING;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.vectorindex.Match;
import io.mortise.vectorsets.filter.Filter;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** {@code VSIM}. An instance holds the options of one request. */
final class SimilarityCommand {

    private static final int DEFAULT_COUNT = 10;
    private static final int DEFAULT_BREADTH = 100;

    /** With a filter and no {@code FILTER-EF}, the links of this many nodes are followed for each wanted result. */
    private static final int EXPANSIONS_PER_RESULT = 100;

    /** A search with a larger count or breadth takes milliseconds, and leaves the I/O thread. */
    private static final int MAX_QUICK_BREADTH = 1000;

    private static final Command VSIM = VectorReadCommands.reading(
                    "VSIM",
                    "key <ELE element | FP32 blob | VALUES count:integer value:double...> [WITHSCORES] [WITHATTRIBS]"
                            + " [COUNT results:integer] [EPSILON distance:double] [EF breadth:integer]"
                            + " [FILTER expression] [FILTER-EF effort:integer] [TRUTH] [NOTHREAD]")
            .summary("Returns the elements of a vector set that are most similar to a vector or to an element.")
            .arity(-4)
            .flags(LONG_RUNNING)
            .endsSoon(SimilarityCommand::endsSoon)
            .handler(SimilarityCommand::similar);

    private boolean withScores;
    private boolean withAttributes;
    private boolean isExact;
    private int count = DEFAULT_COUNT;
    private int breadth = DEFAULT_BREADTH;
    private float epsilon = Float.POSITIVE_INFINITY;
    private long maxExpansions;
    private @Nullable Filter filter;

    private SimilarityCommand(Call call, Options options) {
        while (options.hasNext()) {
            if (options.accept("WITHSCORES")) {
                withScores = true;
            } else if (options.accept("WITHATTRIBS")) {
                withAttributes = true;
            } else if (options.accept("TRUTH")) {
                isExact = true;
            } else if (options.accept("COUNT", 1)) {
                long asked = call.integerIn(options.next(), 1, Long.MAX_VALUE, "ERR invalid COUNT");
                count = (int) Math.min(asked, Integer.MAX_VALUE);
            } else if (options.accept("EPSILON", 1)) {
                epsilon = epsilon(call, options.next());
            } else if (options.accept("EF", 1)) {
                breadth = (int) call.integerIn(
                        options.next(), 1, VectorWriteCommands.MAX_BREADTH, VectorWriteCommands.INVALID_BREADTH);
            } else if (options.accept("FILTER-EF", 1)) {
                maxExpansions = call.integerIn(options.next(), 1, Long.MAX_VALUE, "ERR invalid FILTER-EF");
            } else if (options.accept("FILTER", 1)) {
                filter = Filter.parse(call.bytes(options.next()));
            } else if (!options.accept("NOTHREAD")) {
                throw new CommandException("ERR syntax error in VSIM command");
            }
        }
    }

    static List<Command> commands() {
        return List.of(VSIM);
    }

    /** Turns a cosine distance into a similarity from 0, for opposite vectors, to 1. */
    static double score(float distance) {
        return 1 - distance / 2.0;
    }

    private static void similar(Call call) {
        VectorSet set = VectorSet.of(call);
        if (set == null) {
            call.reply().array(0);
            return;
        }
        Options options = call.options(2);
        Bytes query = set.space().encode(query(call, options, set));
        SimilarityCommand request = new SimilarityCommand(call, options);
        request.reply(call.reply(), set, request.search(set, query));
    }

    /** A vector that has the stored number of dimensions is taken as already reduced. */
    private static float[] query(Call call, Options options, VectorSet set) {
        if (options.accept("ELE")) {
            int node = set.nodeOf(call.bytes(options.next()));
            if (node == VectorSet.ABSENT) {
                throw new CommandException("ERR element not found in set");
            }
            return set.space().decode(set.graph().vector(node));
        }
        float[] vector = VectorArgument.parse(call, options);
        if (vector.length == set.shape().dimensions()) {
            return vector;
        }
        if (!set.shape().isProjected()) {
            throw VectorArgument.wrongDimensions(vector, set.shape());
        }
        VectorArgument.requireProjectable(vector, set.shape());
        return set.projection().apply(vector);
    }

    private List<Match> search(VectorSet set, Bytes query) {
        Filter given = filter;
        IntPredicate accepted = given == null ? node -> true : node -> given.accepts(set.attributes(node));
        if (isExact) {
            return set.index().exactlyNearest(query, count, accepted);
        }
        long effort = maxExpansions != 0 ? maxExpansions : (long) count * EXPANSIONS_PER_RESULT;
        return set.index().nearest(query, count, breadth, accepted, given == null ? Long.MAX_VALUE : effort);
    }

    private void reply(Reply reply, VectorSet set, List<Match> matches) {
        int near = 0;
        while (near < matches.size() && matches.get(near).distance() / 2 <= epsilon) {
            near++;
        }
        int details = (withScores ? 1 : 0) + (withAttributes ? 1 : 0);
        boolean isMap = details > 0 && reply.protocol() == Protocol.RESP3;
        if (isMap) {
            reply.map(near);
        } else {
            reply.array(near * (1L + details));
        }
        for (Match match : matches.subList(0, near)) {
            reply.bulk(set.name(match.node()));
            if (isMap && details > 1) {
                reply.array(details);
            }
            if (withScores) {
                reply.decimal(score(match.distance()));
            }
            if (withAttributes) {
                VectorReadCommands.replyWithAttributes(reply, set, match.node());
            }
        }
    }

    private static float epsilon(Call call, int position) {
        String invalid = "ERR invalid EPSILON";
        double epsilon = call.decimal(position, invalid);
        if (epsilon <= 0) {
            throw new CommandException(invalid);
        }
        return (float) epsilon;
    }

    /** An element or a value that looks like an option only moves a quick request to another thread, or the reverse. */
    private static boolean endsSoon(Arguments arguments) {
        boolean isQuick = true;
        for (int position = 4; position < arguments.count(); position++) {
            Bytes previous = arguments.bytes(position - 1);
            if (arguments.is(position, "NOTHREAD")) {
                return true;
            }
            if (previous.is("COUNT") || previous.is("EF") || previous.is("FILTER-EF")) {
                isQuick &= Numbers.parseOr(arguments.bytes(position), 0) <= MAX_QUICK_BREADTH;
            }
            isQuick &= !arguments.is(position, "TRUTH") && !previous.is("FILTER");
        }
        return isQuick;
    }
}
