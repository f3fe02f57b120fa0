package io.mortise.core.setting;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a misspelt one was meant to be. */
final class Spelling {

    private static final int MAX_EDITS = 3;

    private Spelling() {}

    /** As much of a word as could be a name, for a message. The rest may be a password, as in {@code name=value}. */
    static String nameIn(String word) {
        return word.replaceFirst("(?s)[^\\w.-].*", "...");
    }

    static Optional<String> nearest(String typed, Collection<String> names) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        return names.stream()
                .filter(name ->
                        Math.abs(name.length() - wanted.length()) <= MAX_EDITS && edits(wanted, name) <= MAX_EDITS)
                .min(Comparator.comparingInt(name -> edits(wanted, name)));
    }

    /** The Levenshtein distance, a row at a time. */
    private static int edits(String from, String to) {
        int[] above = IntStream.rangeClosed(0, to.length()).toArray();
        for (int row = 1; row <= from.length(); row++) {
            int[] current = new int[above.length];
            current[0] = row;
            for (int column = 1; column < current.length; column++) {
                int replace = above[column - 1] + (from.charAt(row - 1) == to.charAt(column - 1) ? 0 : 1);
                current[column] = Math.min(replace, Math.min(above[column], current[column - 1]) + 1);
            }
            above = current;
        }
        return above[to.length()];
    }
}
