package io.mortise.throttle;

import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.value.StringValue;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/**
 * Limits rates by the generic cell rate algorithm. Each action takes up an interval of time, and the key holds the
 * moment, in Unix nanoseconds, up to which time is taken. That moment may run ahead of the clock by one burst.
 */
@Component
public final class Throttle implements Extension {

    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1_000_000_000;

    /** The longest period or burst, 30 years, which keeps sums of times far from overflow. */
    private static final long LONGEST = 30L * 365 * 86_400 * SECOND;

    @Override
    public List<Command> commands() {
        return List.of(Family.of("throttle")
                .command("CL.THROTTLE", "key max-burst:integer count:integer period:integer [quantity:integer]")
                .summary("Allows count actions in a period of seconds, with bursts, and tells whether these fit.")
                .arity(-5)
                .flags(Flag.WRITE, Flag.DENY_OOM, Flag.FAST)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE))
                .handler(Throttle::throttle));
    }

    private static void throttle(Call call) {
        if (call.count() > 6) {
            throw CommandException.wrongArity(call.command());
        }
        long period = call.integerIn(4, 1, LONGEST / SECOND) * SECOND;
        long interval = period / call.integerIn(3, 1, period);
        long limit = call.integerIn(2, 0, LONGEST / interval - 1) + 1;
        long quantity = call.count() == 6 ? call.integerIn(5, 0, Long.MAX_VALUE) : 1;

        long now = call.now() * MILLISECOND;
        long taken = takenUntil(call, now) - now;
        boolean canEverFit = quantity <= limit;
        long excess = canEverFit ? taken - (limit - quantity) * interval : 0;
        boolean allowed = canEverFit && excess <= 0;
        if (allowed && quantity > 0) {
            taken += quantity * interval;
            call.keyspace().set(call.key(1), Bytes.of(now + taken), roundUp(now + taken, MILLISECOND));
        }

        Reply reply = call.reply();
        reply.array(5);
        reply.oneOrZero(!allowed);
        reply.integer(limit);
        reply.integer(Math.max(0, limit - roundUp(taken, interval)));
        reply.integer(excess > 0 ? roundUp(excess, SECOND) : -1);
        reply.integer(roundUp(taken, SECOND));
    }

    private static long takenUntil(Call call, long now) {
        StringValue stored = call.keyspace().string(call.key(1));
        if (!call.keyspace().exists(call.key(1))) {
            return now;
        }
        if (stored.size() > Numbers.MAX_DIGITS || !Numbers.isInteger(stored.bytes())) {
            throw new CommandException(CommandException.NOT_AN_INTEGER);
        }
        return Math.max(now, Numbers.parseOr(stored.bytes(), now));
    }

    /** The number of units that cover the time. */
    private static long roundUp(long time, long unit) {
        return -Math.floorDiv(-time, unit);
    }
}
