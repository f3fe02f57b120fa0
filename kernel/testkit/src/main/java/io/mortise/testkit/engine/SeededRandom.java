package io.mortise.testkit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** The source of randomness for one test, derived from a seed. {@link SeededRandomExtension} passes it to the test as a parameter. */
public final class SeededRandom {

    private final long seed;
    private final RandomGenerator random;

    SeededRandom(long seed) {
        this.seed = seed;
        this.random = new SplittableRandom(seed);
    }

    public RandomGenerator random() {
        return random;
    }

    /** A number from 0 up to, and without, the bound. */
    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    /** Random bytes, as a view into a larger array, as a request's arguments are. */
    public Bytes bytes(int length) {
        byte[] array = new byte[length + 3];
        random.nextBytes(array);
        return Bytes.wrap(array, 2, length);
    }

    /** A well-mixed hash under the seed. */
    public Hasher hasher() {
        return (array, offset, length) -> {
            long hash = seed;
            for (int index = offset; index < offset + length; index++) {
                hash = (Long.rotateLeft(hash, 23) + array[index] + 257) * 0x9E3779B97F4A7C15L;
            }
            return new SplittableRandom(hash).nextLong();
        };
    }

    /** A hash that ignores the last byte, so that different names often have the very same one. */
    public Hasher collidingHasher() {
        Hasher hasher = hasher();
        return (array, offset, length) -> hasher.hash(array, offset, Math.max(length - 1, 0));
    }

    /** Checks by a chi-square test that the picks are the candidates, each about equally often. */
    public static void assertUniform(Collection<Bytes> candidates, Supplier<Bytes> picks) {
        int expected = 40;
        Map<Bytes, Integer> counts = new HashMap<>();
        for (int pick = 0; pick < expected * candidates.size(); pick++) {
            counts.merge(picks.get().copy(), 1, Integer::sum);
        }
        assertEquals(new HashSet<>(candidates), counts.keySet());
        double chiSquare = counts.values().stream()
                .mapToDouble(count -> Math.pow(count - expected, 2) / expected)
                .sum();
        assertThat(chiSquare).as("chi-square").isLessThan(2.0 * candidates.size() + 40);
    }
}
