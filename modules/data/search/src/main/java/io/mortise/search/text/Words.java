package io.mortise.search.text;

import static java.util.Objects.requireNonNullElse;

import org.apache.commons.codec.language.DoubleMetaphone;

/** Inexact comparisons of words. */
public final class Words {

    private Words() {}

    /** The word's Double Metaphone code, which words that sound alike share. It is empty for a word without letters. */
    public static String sound(String word) {
        DoubleMetaphone encoder = new DoubleMetaphone();
        return requireNonNullElse(encoder.doubleMetaphone(word), "");
    }

    /** Whether the Levenshtein distance is at most that many edits. */
    public static boolean isWithin(String one, String other, int edits) {
        return Math.abs(one.length() - other.length()) <= edits && isWithin(one, 0, other, 0, edits, false);
    }

    /** Whether the text begins with something that is at most that many edits from the prefix. */
    public static boolean startsWithin(String text, String prefix, int edits) {
        return isWithin(prefix, 0, text, 0, edits, true);
    }

    /** Whether the word fits a pattern in which {@code *} is any text, {@code ?} any character, and a backslash escapes. */
    public static boolean fits(String pattern, String word) {
        int inPattern = 0;
        int inWord = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (inWord < word.length()) {
            int wanted = inPattern < pattern.length() ? pattern.charAt(inPattern) : -1;
            int width = wanted == '\\' && inPattern + 1 < pattern.length() ? 2 : 1;
            if (wanted == '*') {
                afterStar = ++inPattern;
                starEnd = inWord;
            } else if (wanted == '?') {
                inPattern++;
                inWord = word.offsetByCodePoints(inWord, 1);
            } else if (wanted >= 0 && pattern.charAt(inPattern + width - 1) == word.charAt(inWord)) {
                inPattern += width;
                inWord++;
            } else if (afterStar >= 0) {
                inPattern = afterStar;
                inWord = ++starEnd;
            } else {
                return false;
            }
        }
        return pattern.chars().skip(inPattern).allMatch(character -> character == '*');
    }

    /** Tries the three edits at the first difference. With the few edits that are allowed, that beats a table. */
    private static boolean isWithin(
            String one, int oneStart, String other, int otherStart, int edits, boolean asPrefix) {
        int inOne = oneStart;
        int inOther = otherStart;
        while (inOne < one.length() && inOther < other.length() && one.charAt(inOne) == other.charAt(inOther)) {
            inOne++;
            inOther++;
        }
        if (inOne == one.length() || inOther == other.length()) {
            return one.length() - inOne + (asPrefix ? 0 : other.length() - inOther) <= edits;
        }
        return edits > 0
                && (isWithin(one, inOne + 1, other, inOther + 1, edits - 1, asPrefix)
                        || isWithin(one, inOne + 1, other, inOther, edits - 1, asPrefix)
                        || isWithin(one, inOne, other, inOther + 1, edits - 1, asPrefix));
    }
}
