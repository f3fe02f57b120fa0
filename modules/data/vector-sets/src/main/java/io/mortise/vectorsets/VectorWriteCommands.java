package io.mortise.vectorsets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;
import static io.mortise.vectorsets.VectorSetsExtension.FAMILY;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.value.SortedMapValue;
import io.mortise.vectorindex.Quantization;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code VADD}, {@code VREM} and {@code VSETATTR}. As in Redis, they raise no keyspace event of their own. */
final class VectorWriteCommands {

    static final int MAX_BREADTH = 1_000_000;
    static final String INVALID_BREADTH = "ERR invalid EF";

    private static final int DEFAULT_BREADTH = 200;

    private VectorWriteCommands() {}

    static List<Command> commands() {
        return List.of(VADD, VREM, VSETATTR);
    }

    private static final Command VADD = FAMILY.command(
                    "VADD",
                    "key [REDUCE dim:integer] <FP32 blob | VALUES count:integer value:double...> element [CAS]"
                            + " [NOQUANT | Q8 | BIN] [EF breadth:integer] [SETATTR attributes] [M links:integer]")
            .summary("Adds an element to a vector set, or replaces its vector.")
            .arity(-5)
            .flags(WRITE, DENY_OOM, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .event(Command.NO_EVENT)
            .handler(VectorWriteCommands::add);

    private static void add(Call call) {
        Options options = call.options(2);
        int reduced = options.accept("REDUCE", 2)
                ? (int) call.integerIn(options.next(), 1, Shape.MAX_DIMENSIONS, VectorArgument.INVALID)
                : 0;
        float[] vector = VectorArgument.parse(call, options);
        if (reduced > vector.length) {
            throw new CommandException(VectorArgument.INVALID);
        }
        if (!options.hasNext()) {
            throw VectorReadCommands.wrongArity(call);
        }
        Bytes name = call.bytes(options.next());
        AddOptions chosen = new AddOptions(call, options);
        Shape asked = reduced == 0
                ? new Shape(vector.length, 0, chosen.quantization, chosen.m)
                : new Shape(reduced, vector.length, chosen.quantization, chosen.m);

        if (!chosen.casPositions.isEmpty()) {
            // Redis 8.8 cannot load an AOF that has this option.
            call.restate(IntStream.range(0, call.count())
                    .filter(position -> !chosen.casPositions.contains(position))
                    .mapToObj(call::bytes)
                    .toList());
        }
        SortedMapValue map = VectorSet.mapOf(call);
        VectorSet set = VectorSet.in(map);
        if (set == null) {
            set = create(call, map, asked);
        } else {
            requireSameShape(set.shape(), asked, vector);
        }
        Bytes encoded =
                set.space().encode(asked.isProjected() ? set.projection().apply(vector) : vector);
        call.reply().bool(set.put(name, encoded, chosen.attributes, chosen.breadth));
    }

    private static VectorSet create(Call call, SortedMapValue map, Shape shape) {
        VectorSet set = new VectorSet(map, shape);
        if (shape.isProjected()) {
            if (Projection.matrixBytes(shape) > call.maxStringLength()) {
                throw new CommandException("ERR the matrix for REDUCE would be larger than proto-max-bulk-len");
            }
            call.keyspace().requireRoom(Projection.matrixBytes(shape));
            set.projection().create();
        }
        return set;
    }

    private static void requireSameShape(Shape shape, Shape asked, float[] vector) {
        if (asked.quantization() != shape.quantization()) {
            throw new CommandException("ERR asked quantization mismatch with existing vector set");
        }
        if (asked.m() != shape.m()) {
            throw new CommandException("ERR asked M value mismatch with existing vector set");
        }
        if (shape.isProjected()) {
            if (!asked.isProjected() || asked.dimensions() != shape.dimensions()) {
                throw VectorArgument.wrongDimensions(vector, shape);
            }
            VectorArgument.requireProjectable(vector, shape);
        } else if (vector.length != shape.dimensions()) {
            throw VectorArgument.wrongDimensions(vector, shape);
        } else if (asked.isProjected()) {
            throw new CommandException("ERR cannot add projection to existing set without projection");
        }
    }

    private static final Command VREM = FAMILY.command("VREM", "key element")
            .summary("Removes an element from a vector set.")
            .arity(3)
            .flags(WRITE, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .event(Command.NO_EVENT)
            .handler(call -> change(call, (set, node) -> set.remove(node, call.bytes(2))));

    private static final Command VSETATTR = FAMILY.command("VSETATTR", "key element attributes")
            .summary("Sets the JSON attributes of a vector set's element, or removes them if they are empty.")
            .arity(4)
            .flags(WRITE, FAST, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .event(Command.NO_EVENT)
            .handler(call -> change(call, (set, node) -> set.setAttributes(node, call.bytes(2), call.bytes(3))));

    /** Replies with whether the element was there. */
    private static void change(Call call, ObjIntConsumer<VectorSet> action) {
        VectorSet set = VectorSet.of(call);
        int node = set == null ? VectorSet.ABSENT : set.nodeOf(call.bytes(2));
        if (set != null && node != VectorSet.ABSENT) {
            action.accept(set, node);
        }
        call.reply().bool(node != VectorSet.ABSENT);
    }

    /** The options after the element. {@code CAS} asks Redis to search on another thread, and has no effect here. */
    private static final class AddOptions {
        final Set<Integer> casPositions = new HashSet<>();
        Quantization quantization = Quantization.INT8;
        int m = Shape.DEFAULT_M;
        int breadth = DEFAULT_BREADTH;

        @Nullable
        Bytes attributes;

        AddOptions(Call call, Options options) {
            while (options.hasNext()) {
                if (options.accept("EF", 1)) {
                    breadth = (int) call.integerIn(options.next(), 1, MAX_BREADTH, INVALID_BREADTH);
                } else if (options.accept("M", 1)) {
                    m = (int) call.integerIn(options.next(), Shape.MIN_M, Shape.MAX_M, "ERR invalid M");
                } else if (options.accept("SETATTR", 1)) {
                    attributes = call.bytes(options.next());
                } else if (options.accept("NOQUANT")) {
                    quantization = Quantization.FLOAT32;
                } else if (options.accept("Q8")) {
                    quantization = Quantization.INT8;
                } else if (options.accept("BIN")) {
                    quantization = Quantization.BINARY;
                } else if (options.accept("CAS")) {
                    casPositions.add(options.position() - 1);
                } else {
                    throw new CommandException("ERR invalid option after element");
                }
            }
        }
    }
}
