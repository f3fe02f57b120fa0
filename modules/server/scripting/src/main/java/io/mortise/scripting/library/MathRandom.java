package io.mortise.scripting.library;

import io.mortise.scripting.lua.LuaStack;
import io.mortise.scripting.lua.Namespace;
import java.util.Map;
import java.util.SplittableRandom;

/** {@code math.random}. It is POSIX's {@code lrand48}, so a seed gives the same numbers as in Redis. */
public final class MathRandom {

    private static final long MULTIPLIER = 0x5DEECE66DL;
    private static final long INCREMENT = 11;
    private static final long SEED_SUFFIX = 0x330E;

    private final SplittableRandom seeds = new SplittableRandom();
    private long state = seeds.nextLong();
    private boolean seeded;

    public Namespace namespace() {
        return new Namespace("math", Map.of("random", this::random, "randomseed", this::seed));
    }

    /** Keeps one script's seed from deciding the next one's numbers. */
    public void reset() {
        if (seeded) {
            state = seeds.nextLong();
            seeded = false;
        }
    }

    private int seed(LuaStack stack) {
        state = (long) stack.numberArgument(1) << 16 | SEED_SUFFIX;
        seeded = true;
        return 0;
    }

    private int random(LuaStack stack) {
        state = state * MULTIPLIER + INCREMENT;
        double fraction = (double) ((state >>> 17 & Integer.MAX_VALUE) % Integer.MAX_VALUE) / Integer.MAX_VALUE;
        int count = stack.size();
        if (count > 2) {
            throw stack.error("wrong number of arguments");
        }
        if (count == 0) {
            stack.push(fraction);
            return 1;
        }
        int least = count == 1 ? 1 : (int) (long) stack.numberArgument(1);
        int most = (int) (long) stack.numberArgument(count);
        if (least > most) {
            throw stack.badArgument(count, "interval is empty");
        }
        stack.push(Math.floor(fraction * (1.0 + most - least)) + least);
        return 1;
    }
}
