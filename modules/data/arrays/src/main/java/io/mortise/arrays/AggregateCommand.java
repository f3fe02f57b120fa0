package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** {@code AROP}. Its numeric operations skip the elements that are not numbers, and reply with null if none is left. */
final class AggregateCommand {

    private static final List<String> OPERATIONS = List.of("SUM", "MIN", "MAX", "AND", "OR", "XOR", "MATCH", "USED");

    private static final Command AROP = ArrayReadCommands.reading(
                    "AROP", "key start:integer end:integer <SUM | MIN | MAX | AND | OR | XOR | MATCH value | USED>")
            .summary("Sums, compares, combines or counts the elements in a range of an array.")
            .arity(-5)
            .handler(AggregateCommand::aggregate);

    private final SparseArray array;
    private final long low;
    private final long high;
    private final Decimal element = new Decimal();
    private long found;
    private long bits;

    private AggregateCommand(SparseArray array, long start, long end) {
        this.array = array;
        this.low = Indexes.min(start, end);
        this.high = Indexes.max(start, end);
    }

    static List<Command> commands() {
        return List.of(AROP);
    }

    private static void aggregate(Call call) {
        long start = Indexes.parse(call, 2);
        long end = Indexes.parse(call, 3);
        String operation = operation(call.bytes(4));
        if (operation.equals("MATCH") && call.count() != 6) {
            throw new CommandException("ERR MATCH requires a value argument");
        }
        if (!operation.equals("MATCH") && call.count() != 5) {
            throw CommandException.wrongArity(call.command());
        }
        AggregateCommand range = new AggregateCommand(SparseArray.of(call), start, end);
        switch (operation) {
            case "SUM" -> range.replyWithSum(call);
            case "MIN" -> range.replyWithExtreme(call, -1);
            case "MAX" -> range.replyWithExtreme(call, 1);
            case "AND" -> range.replyWithBits(call, (one, other) -> one & other);
            case "OR" -> range.replyWithBits(call, (one, other) -> one | other);
            case "XOR" -> range.replyWithBits(call, (one, other) -> one ^ other);
            case "MATCH" -> range.replyWithMatches(call, call.bytes(5));
            default -> call.reply().integer(range.array.countBetween(range.low, range.high));
        }
    }

    private static String operation(Bytes name) {
        for (String operation : OPERATIONS) {
            if (name.is(operation)) {
                return operation;
            }
        }
        throw new CommandException("ERR unknown operation");
    }

    private void replyWithSum(Call call) {
        Decimal sum = new Decimal();
        array.visit(low, high, (index, value) -> {
            if (element.parse(value)) {
                sum.add(element);
                found++;
            }
            return true;
        });
        call.reply().bulkOrNil(found == 0 ? null : sum.format());
    }

    /** The sign is -1 for the least number, and 1 for the greatest. */
    private void replyWithExtreme(Call call, int sign) {
        Decimal extreme = new Decimal();
        array.visit(low, high, (index, value) -> {
            if (element.parse(value) && (found++ == 0 || element.compareTo(extreme) * sign > 0)) {
                extreme.set(element);
            }
            return true;
        });
        call.reply().bulkOrNil(found == 0 ? null : extreme.format());
    }

    /** A fraction is cut off, and a number beyond 64 bits is skipped. */
    private void replyWithBits(Call call, LongBinaryOperator operator) {
        array.visit(low, high, (index, value) -> {
            if (element.parse(value) && element.fitsInLong()) {
                bits = found++ == 0 ? element.wholePart() : operator.applyAsLong(bits, element.wholePart());
            }
            return true;
        });
        if (found == 0) {
            call.reply().nil();
        } else {
            call.reply().integer(bits);
        }
    }

    private void replyWithMatches(Call call, Bytes wanted) {
        array.visit(low, high, (index, value) -> {
            found += wanted.equals(value) ? 1 : 0;
            return true;
        });
        call.reply().integer(found);
    }
}
