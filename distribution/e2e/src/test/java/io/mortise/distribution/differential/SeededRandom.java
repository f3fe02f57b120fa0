package io.mortise.distribution.differential;

import io.mortise.client.ByteString;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The one source of chance in a run, so that a seed replays it. */
public final class SeededRandom {
    private final Random random;

    SeededRandom(long seed) {
        random = new Random(seed);
    }

    /** Returns a number from {@code min} to {@code max}, both included. */
    public int between(int min, int max) {
        return (int) between((long) min, (long) max);
    }

    /** Returns a number from {@code min} to {@code max}, both included. */
    public long between(long min, long max) {
        return min + Math.floorMod(random.nextLong(), max - min + 1);
    }

    /** Returns a number from {@code min} up to {@code max}, with all its digits in use. */
    public double real(double min, double max) {
        return min + random.nextDouble() * (max - min);
    }

    /** Returns true that many times in a hundred. */
    public boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Returns one of the choices. */
    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Returns one of the choices. */
    public Object oneOf(Object... choices) {
        return pick(List.of(choices));
    }

    /** Returns arbitrary bytes. */
    public ByteString bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return ByteString.of(bytes);
    }

    void shuffle(List<?> items) {
        Collections.shuffle(items, random);
    }
}
