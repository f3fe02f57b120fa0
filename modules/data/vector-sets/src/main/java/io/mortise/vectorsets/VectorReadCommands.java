package io.mortise.vectorsets;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.vectorsets.VectorSetsExtension.FAMILY;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Sample;
import io.mortise.api.command.Tip;
import io.mortise.vectorindex.Distance;
import io.mortise.vectorindex.Quantization;
import java.util.List;
import java.util.Locale;
import java.util.function.ObjIntConsumer;

/** The commands that read a vector set, except {@code VSIM}. */
final class VectorReadCommands {

    private VectorReadCommands() {}

    static List<Command> commands() {
        return List.of(VCARD, VDIM, VISMEMBER, VGETATTR, VEMB, VLINKS, VINFO, VRANDMEMBER, VRANGE);
    }

    static Command.Builder reading(String name, String syntax) {
        return FAMILY.command(name, syntax).flags(READ_ONLY).keys(KeySpec.at(1, READ, ACCESS));
    }

    private static final Command VCARD = reading("VCARD", "key")
            .summary("Returns the number of elements in a vector set.")
            .arity(2)
            .flags(FAST)
            .handler(call -> {
                VectorSet set = VectorSet.of(call);
                call.reply().integer(set == null ? 0 : set.size());
            });

    private static final Command VDIM = reading("VDIM", "key")
            .summary("Returns the number of dimensions of a vector set's stored vectors.")
            .arity(2)
            .flags(FAST)
            .handler(call -> {
                VectorSet set = VectorSet.of(call);
                if (set == null) {
                    throw new CommandException("ERR key does not exist");
                }
                call.reply().integer(set.shape().dimensions());
            });

    private static final Command VISMEMBER = reading("VISMEMBER", "key element")
            .summary("Returns whether a vector set has an element.")
            .arity(3)
            .handler(call -> {
                VectorSet set = VectorSet.of(call);
                call.reply().bool(set != null && set.nodeOf(call.bytes(2)) != VectorSet.ABSENT);
            });

    private static final Command VGETATTR = reading("VGETATTR", "key element")
            .summary("Returns the JSON attributes of a vector set's element.")
            .arity(3)
            .flags(FAST)
            .handler(call -> withElement(call, (set, node) -> replyWithAttributes(call.reply(), set, node)));

    static void replyWithAttributes(Reply reply, VectorSet set, int node) {
        Bytes attributes = set.attributes(node);
        reply.bulkOrNil(attributes.isEmpty() ? null : attributes);
    }

    private static final Command VEMB = reading("VEMB", "key element [RAW]")
            .summary("Returns the vector of a vector set's element, as nearly as its quantization allows.")
            .arity(-3)
            .flags(FAST)
            .handler(VectorReadCommands::embedding);

    private static void embedding(Call call) {
        if (call.countFrom(3, option -> !option.is("RAW")) > 0) {
            throw new CommandException("ERR invalid option");
        }
        Reply reply = call.reply();
        withElement(call, (set, node) -> {
            Bytes vector = set.graph().vector(node);
            if (call.count() == 3) {
                reply.array(set.shape().dimensions());
                for (float component : set.space().decode(vector)) {
                    reply.decimal(component);
                }
                return;
            }
            boolean hasRange = set.shape().quantization() == Quantization.INT8;
            reply.array(hasRange ? 4 : 3);
            reply.status(set.shape().quantizationName());
            reply.bulk(set.space().components(vector));
            reply.decimal(set.space().norm(vector));
            if (hasRange) {
                reply.decimal(set.space().range(vector));
            }
        });
    }

    private static final Command VLINKS = reading("VLINKS", "key element [WITHSCORES]")
            .summary("Returns an element's neighbours at each level of a vector set's graph, from the top down.")
            .arity(-3)
            .flags(FAST)
            .handler(VectorReadCommands::links);

    private static void links(Call call) {
        boolean withScores = call.count() == 4 && call.is(3, "WITHSCORES");
        requireAtMost(call, withScores ? 4 : 3);
        Reply reply = call.reply();
        withElement(call, (set, node) -> {
            Distance distance = set.space().distanceFrom(set.graph().vector(node));
            int[][] links = set.graph().links(node);
            reply.array(links.length);
            for (int level = links.length - 1; level >= 0; level--) {
                if (withScores) {
                    reply.map(links[level].length);
                } else {
                    reply.array(links[level].length);
                }
                for (int linked : links[level]) {
                    reply.bulk(set.name(linked));
                    if (withScores) {
                        reply.decimal((float)
                                SimilarityCommand.score(distance.to(set.graph().vector(linked))));
                    }
                }
            }
        });
    }

    private static final Command VINFO = reading("VINFO", "key")
            .summary("Returns a vector set's settings and size.")
            .arity(2)
            .flags(FAST)
            .handler(VectorReadCommands::info);

    private static void info(Call call) {
        VectorSet set = VectorSet.of(call);
        Reply reply = call.reply();
        if (set == null) {
            reply.nilArray();
            return;
        }
        reply.map(9);
        reply.status("quant-type");
        reply.status(set.shape().quantizationName());
        infoField(reply, "hnsw-m", set.shape().m());
        infoField(reply, "vector-dim", set.shape().dimensions());
        infoField(reply, "projection-input-dim", set.shape().inputDimensions());
        infoField(reply, "size", set.size());
        infoField(reply, "max-level", set.graph().links(set.graph().entry()).length - 1L);
        infoField(reply, "attributes-count", set.withAttributes());
        infoField(reply, "vset-uid", 0);
        infoField(reply, "hnsw-max-node-uid", set.insertions());
    }

    private static void infoField(Reply reply, String name, long value) {
        reply.status(name);
        reply.integer(value);
    }

    private static final Command VRANDMEMBER = reading("VRANDMEMBER", "key [count:integer]")
            .summary("Returns random elements of a vector set. A negative count allows repeats.")
            .arity(-2)
            .tips(Tip.NONDETERMINISTIC)
            .handler(VectorReadCommands::randomMembers);

    private static void randomMembers(Call call) {
        requireAtMost(call, 3);
        if (call.count() == 2) {
            VectorSet set = VectorSet.of(call);
            call.reply().bulkOrNil(set == null ? null : set.name(call.random().nextInt(set.size())));
            return;
        }
        VectorSet set = call.integer(2, "ERR COUNT value is not an integer") == 0 ? null : VectorSet.of(call);
        if (set == null) {
            call.reply().array(0);
            return;
        }
        Sample.Population elements = new Sample.Population(
                set.size(),
                random -> set.name(random.nextInt(set.size())),
                visitor -> set.visitNames(Bytes.EMPTY, name -> {
                    visitor.accept(name);
                    return true;
                }));
        Sample.parse(call, 2).reply(call, elements, name -> {});
    }

    private static final Command VRANGE = reading("VRANGE", "key start end [count:integer]")
            .summary("Returns the elements of a vector set whose names are in a range, in the order of their bytes.")
            .arity(-4)
            .handler(VectorReadCommands::range);

    private static void range(Call call) {
        requireAtMost(call, 5);
        long count = call.count() == 5 ? call.integer(4, "ERR invalid COUNT value") : -1;
        Bytes start = bound(call, 2, "start");
        Bytes end = bound(call, 3, "end");
        if (start.is("+") || end.is("-")) {
            throw new CommandException("ERR '-' can only be used as first argument, '+' only as second");
        }
        Bytes first = start.slice(1, start.length());
        Bytes last = end.slice(1, end.length());
        VectorSet set = VectorSet.of(call);
        Reply reply = call.reply();
        int begun = reply.begin();
        long[] found = {0};
        if (set != null && count != 0) {
            set.visitNames(first, name -> {
                if (end.at(0) != '+' && name.compareTo(last) >= (end.at(0) == '[' ? 1 : 0)) {
                    return false;
                }
                if (start.at(0) != '(' || !name.equals(first)) {
                    reply.bulk(name);
                    found[0]++;
                }
                return found[0] != count;
            });
        }
        reply.endArray(begun, found[0]);
    }

    /** A bound is {@code -}, {@code +}, or a name after {@code [} or {@code (}. */
    private static Bytes bound(Call call, int position, String which) {
        Bytes bound = call.bytes(position);
        if (bound.is("-") || bound.is("+") || (bound.length() > 1 && (bound.at(0) == '[' || bound.at(0) == '('))) {
            return bound;
        }
        throw new CommandException("ERR invalid " + which + " range format");
    }

    /** Replies with null if the key or the element does not exist. */
    private static void withElement(Call call, ObjIntConsumer<VectorSet> answer) {
        VectorSet set = VectorSet.of(call);
        int node = set == null ? VectorSet.ABSENT : set.nodeOf(call.bytes(2));
        if (set == null || node == VectorSet.ABSENT) {
            call.reply().nil();
        } else {
            answer.accept(set, node);
        }
    }

    private static void requireAtMost(Call call, int arguments) {
        if (call.count() > arguments) {
            throw wrongArity(call);
        }
    }

    /** Redis writes the name of these commands in upper case. */
    static CommandException wrongArity(Call call) {
        String name = call.command().name().toUpperCase(Locale.ROOT);
        return new CommandException("ERR wrong number of arguments for '" + name + "' command");
    }
}
