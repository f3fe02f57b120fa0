package apps;

import java.util.Objects;

/** What the programs share. */
final class Checks {

    static final int PORT = Integer.parseInt(System.getenv("PORT"));

    private Checks() {}

    static void expect(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("Expected " + expected + ", but got " + actual);
        }
    }

    /** Stands in for a language model: texts are near if they have the same letters. */
    static float[] embed(String text) {
        float[] counts = new float[26];
        text.chars().filter(letter -> letter >= 'a' && letter <= 'z').forEach(letter -> counts[letter - 'a']++);
        return counts;
    }
}
