package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedMapValue;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/** The {@code TOPK} commands. */
final class TopKCommands {

    private static final Family TOPK = Family.of("topk", "topk");
    private static final long MAX_DIMENSION = 0xffff_ffffL;
    private static final int MAX_INCREMENT = 100_000;

    private TopKCommands() {}

    static List<Command> commands() {
        return List.of(
                write("TOPK.RESERVE", "key topk:integer [width:integer depth:integer decay:double]")
                        .summary("Creates a sketch that keeps the k most frequent items.")
                        .arity(-3)
                        .flags(Flag.FAST)
                        .handler(TopKCommands::reserve),
                write("TOPK.ADD", "key item...")
                        .summary("Counts items, and returns for each the item that it pushed out of the top k.")
                        .arity(-3)
                        .handler(call ->
                                forEachItem(call, (sketch, item) -> call.reply().bulkOrNil(sketch.add(item, 1)))),
                write("TOPK.INCRBY", "key <item increment:integer>...")
                        .summary(
                                "Counts items several times, and returns for each the item that it pushed out of the top k.")
                        .arity(-4)
                        .handler(TopKCommands::increment),
                Commands.read(TOPK, "TOPK.QUERY", "key item...")
                        .summary("Tells of each item whether it is among the top k.")
                        .arity(-3)
                        .handler(call ->
                                forEachItem(call, (sketch, item) -> call.reply().bool(sketch.contains(item)))),
                Commands.read(TOPK, "TOPK.COUNT", "key item...")
                        .summary("Estimates the counts of items in a Top-K sketch.")
                        .arity(-3)
                        .handler(call ->
                                forEachItem(call, (sketch, item) -> call.reply().integer(sketch.count(item)))),
                Commands.read(TOPK, "TOPK.LIST", "key [WITHCOUNT]")
                        .summary("Returns the top k items, the most frequent first.")
                        .arity(-2)
                        .handler(TopKCommands::list),
                Commands.read(TOPK, "TOPK.INFO", "key")
                        .summary("Returns a Top-K sketch's k, width, depth and decay.")
                        .arity(2)
                        .flags(Flag.FAST)
                        .handler(TopKCommands::info));
    }

    private static Command.Builder write(String name, String syntax) {
        return Commands.write(TOPK, name, syntax).flags(Flag.VERBATIM);
    }

    private static void reserve(Call call) {
        boolean shaped = call.count() == 6;
        Commands.requireArity(call, shaped || call.count() == 3);
        if (call.keyspace().exists(call.key(1))) {
            throw new CommandException("TopK: key already exists");
        }
        long k = call.integerIn(2, 1, MAX_DIMENSION, "TopK: invalid k");
        long width = shaped ? call.integerIn(3, 1, MAX_DIMENSION, "TopK: invalid width") : 8;
        long depth = shaped ? call.integerIn(4, 1, MAX_DIMENSION, "TopK: invalid depth") : 7;
        double decay = shaped ? Doubles.parse(call.bytes(5)) : 0.9;
        if (!(decay > 0 && decay <= 1)) {
            throw new CommandException("TopK: invalid decay value. must be '<= 1' & '> 0'");
        }
        double bucketBytes = TopK.bucketBytes(width, depth);
        Commands.requireRoom(call, bucketBytes, (double) k * TopKCodec.ENTRY_BYTES);
        SortedMapValue map = Commands.open(call, TopKCodec.TYPE);
        Fields.allocate(map, 0, (long) bucketBytes);
        TopK.create(map, new TopK.Shape((int) k, (int) width, (int) depth, decay), 0);
        call.reply().ok();
    }

    /** The reply ends with an error at the first bad increment. The items before it have been counted. */
    private static void increment(Call call) {
        Commands.requireArity(call, call.count() % 2 == 0);
        TopK sketch = open(call);
        Reply reply = call.reply();
        int begun = reply.begin();
        int replies = 0;
        for (int position = 2; position < call.count(); position += 2) {
            long amount = Numbers.parseOr(call.bytes(position + 1), -1);
            boolean bad = amount < 0 || amount > MAX_INCREMENT;
            if (bad && call.isRepeat()) {
                break; // An error would stop the replay.
            }
            replies++;
            if (bad) {
                reply.error("TopK: increment must be an integer greater or equal to 0" + " ".repeat(28)
                        + "and smaller or equal to 100,000");
                break;
            }
            reply.bulkOrNil(sketch.add(call.bytes(position), amount));
        }
        reply.endArray(begun, replies);
    }

    private static void list(Call call) {
        Commands.requireArity(call, call.count() <= 3);
        boolean withCounts = call.count() == 3;
        if (withCounts && !"WITHCOUNT".startsWith(call.bytes(2).toString().toUpperCase(Locale.ROOT))) {
            throw new CommandException("WITHCOUNT keyword expected");
        }
        TopKHeap heap = open(call).heap();
        List<TopKHeap.Entry> ranking = heap.ranking();
        call.reply().array(ranking.size() * (withCounts ? 2L : 1L));
        for (TopKHeap.Entry entry : ranking) {
            call.reply().bulkOrNil(heap.item(entry));
            if (withCounts) {
                call.reply().integer(entry.count());
            }
        }
    }

    private static void info(Call call) {
        TopK.Shape shape = open(call).shape();
        Reply reply = call.reply();
        reply.map(4);
        Commands.field(reply, "k", shape.k());
        Commands.field(reply, "width", shape.width());
        Commands.field(reply, "depth", shape.depth());
        reply.status("decay");
        reply.decimal(shape.decay());
    }

    /** Replies with an array, for which the action writes one element for each item. */
    private static void forEachItem(Call call, BiConsumer<TopK, Bytes> action) {
        TopK sketch = open(call);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            action.accept(sketch, call.bytes(position));
        }
    }

    private static TopK open(Call call) {
        return new TopK(Commands.openExisting(call, 1, TopKCodec.TYPE, "TopK: key does not exist"));
    }
}
