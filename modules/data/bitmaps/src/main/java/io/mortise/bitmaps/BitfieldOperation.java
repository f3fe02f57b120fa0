package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One {@code GET}, {@code SET} or {@code INCRBY} of a {@code BITFIELD} request. */
record BitfieldOperation(Action action, BitField field, long operand, Overflow overflow) {
    /** Parses all operations before any runs, so that a malformed request changes nothing. */
    static List<BitfieldOperation> parseAll(Call call) {
        List<BitfieldOperation> steps = new ArrayList<>();
        Overflow overflow = Overflow.WRAP;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("OVERFLOW", 1)) {
                overflow = overflow(call.bytes(options.next()));
                continue;
            }
            Action action = action(options);
            BitField field = BitField.parse(call, options.next());
            options.next();
            steps.add(new BitfieldOperation(
                    action, field, action == Action.GET ? 0 : call.integer(options.next()), overflow));
        }
        return steps;
    }

    boolean writes() {
        return action != Action.GET;
    }

    /** Runs the operation. If it writes, the bitmap must already be long enough. */
    void run(Bitmap bitmap, Reply reply) {
        long before = field.read(bitmap);
        if (!writes()) {
            reply.integer(before);
            return;
        }
        long base = action == Action.SET ? 0 : before;
        long sum = base + operand;
        boolean exact = (sum < base) == (operand < 0);
        boolean fits = exact && field.wrap(sum) == sum;
        if (!fits && overflow == Overflow.FAIL) {
            reply.nil();
            return;
        }
        long after = fits || overflow == Overflow.WRAP ? field.wrap(sum) : saturated();
        bitmap.set(field.offset(), field.width(), after);
        reply.integer(action == Action.SET ? before : after);
    }

    /** As in Redis, setting an unsigned field to a negative number counts as an overflow and not as an underflow. */
    private long saturated() {
        return operand > 0 || (action == Action.SET && !field.signed()) ? field.greatest() : field.least();
    }

    private static Action action(Options options) {
        for (Action action : Action.values()) {
            if (options.accept(action.name(), action == Action.GET ? 2 : 3)) {
                return action;
            }
        }
        throw CommandException.syntax();
    }

    private static Overflow overflow(Bytes argument) {
        return Stream.of(Overflow.values())
                .filter(overflow -> argument.is(overflow.name()))
                .findFirst()
                .orElseThrow(() -> new CommandException("ERR Invalid OVERFLOW type specified"));
    }

    enum Action {
        GET,
        SET,
        INCRBY
    }

    /** What to do with a number that does not fit its field. */
    enum Overflow {
        WRAP,
        SAT,
        FAIL
    }
}
