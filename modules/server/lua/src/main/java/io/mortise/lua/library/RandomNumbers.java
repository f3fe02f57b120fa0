package io.mortise.lua.library;

import io.mortise.lua.runtime.Invocation;
import java.util.concurrent.ThreadLocalRandom;

/** One interpreter's {@code math.random}. It is POSIX's {@code lrand48}, so a seed gives the same numbers everywhere. */
final class RandomNumbers {
    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long INCREMENT = 11;
    private static final long SEED_SUFFIX = 0x330E;

    private long state = ThreadLocalRandom.current().nextLong();

    static RandomNumbers of(Invocation call) {
        return call.interpreter().attachment(RandomNumbers.class, RandomNumbers::new);
    }

    int seed(Invocation call) {
        state = (long) call.integer(1) << 16 | SEED_SUFFIX;
        return 0;
    }

    int next(Invocation call) {
        state = state * MULTIPLIER + INCREMENT;
        double fraction = (double) ((state >>> 17 & Integer.MAX_VALUE) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
        int count = call.count();
        if (count > 2) {
            throw call.error("wrong number of arguments");
        }
        if (count == 0) {
            return call.result(fraction);
        }
        int least = count == 1 ? 1 : call.integer(1);
        int most = call.integer(count);
        if (least > most) {
            throw call.argumentError(count, "interval is empty");
        }
        return call.result(Math.floor(fraction * (1.0 + most - least)) + least);
    }
}
