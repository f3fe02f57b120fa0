package io.mortise.bitmaps;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One of the things that a {@code BITFIELD} request does. */
record Step(Action action, Field field, long operand, Overflow overflow) {
    /** Reads all steps, so that a bad request changes nothing. */
    static List<Step> parseAll(Call call) {
        List<Step> steps = new ArrayList<>();
        Overflow overflow = Overflow.WRAP;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("OVERFLOW", 1)) {
                overflow = overflow(call.bytes(options.next()));
                continue;
            }
            Action action = action(options);
            Field field = Field.parse(call, options.next());
            options.next();
            steps.add(new Step(action, field, action == Action.GET ? 0 : call.integer(options.next()), overflow));
        }
        return steps;
    }

    boolean writes() {
        return action != Action.GET;
    }

    /** Carries the step out, on a bitmap that reaches any field that is written. */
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

    /** A negative number that is set into an unsigned field counts as a huge one. */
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

    private static Overflow overflow(Bytes word) {
        return Stream.of(Overflow.values())
                .filter(overflow -> word.is(overflow.name()))
                .findFirst()
                .orElseThrow(() -> new CommandException("ERR Invalid OVERFLOW type specified"));
    }

    enum Action {
        GET,
        SET,
        INCRBY
    }

    /** What becomes of a number that does not fit its field. */
    enum Overflow {
        WRAP,
        SAT,
        FAIL
    }
}
