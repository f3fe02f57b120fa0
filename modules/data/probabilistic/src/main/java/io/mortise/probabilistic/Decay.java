package io.mortise.probabilistic;

/**
 * Decides by chance when a {@link TopK} bucket loses a count. The chance comes from a generator whose state is part of the
 * sketch, and all arithmetic is the same on every JVM. So a replay or a replica makes the same decisions.
 */
final class Decay {

    /** A probability that no random number of 53 bits falls below. */
    private static final double NEGLIGIBLE = 0x1p-60;

    private final double base;
    private final SplitMix random;

    /** {@code seed} must differ from one use to the next. */
    Decay(double base, long seed) {
        this.base = base;
        this.random = new SplitMix(seed);
    }

    /**
     * Returns the number of the first trial that lowers the count, or more than {@code trials} if none does. Each trial
     * succeeds with the probability base<sup>count</sup>. One random number stands for all the trials.
     */
    long firstSuccess(long count, long trials) {
        double probability = power(count);
        double chance = random.nextDouble();
        if (chance < probability) {
            return 1;
        }
        if (trials == 1 || probability == 0) {
            return Long.MAX_VALUE;
        }
        return (long) (1 + StrictMath.log1p(-chance) / StrictMath.log1p(-probability));
    }

    private double power(long exponent) {
        double result = 1;
        double square = base;
        for (long rest = exponent; rest > 0; rest >>>= 1, square *= square) {
            if (square < NEGLIGIBLE) {
                return 0;
            }
            result *= (rest & 1) == 0 ? 1 : square;
        }
        return result;
    }

    /** The generator SplitMix64. The JDK has it too, but does not promise the same numbers in every version. */
    private static final class SplitMix {

        private long state;

        SplitMix(long seed) {
            state = seed;
        }

        double nextDouble() {
            state += 0x9e3779b97f4a7c15L;
            long bits = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
            bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
            return (double) ((bits ^ (bits >>> 31)) >>> 11) * 0x1p-53;
        }
    }
}
