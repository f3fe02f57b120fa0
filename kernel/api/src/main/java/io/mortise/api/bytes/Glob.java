package io.mortise.api.bytes;

/**
 * Matches Redis's glob patterns: {@code *}, {@code ?}, {@code [a-c]}, {@code [^a]}, and a backslash that escapes the
 * next byte.
 *
 * <p>After a mismatch, matching backtracks only to the last {@code *}. The cost is therefore at most the pattern's
 * length times the text's length.
 */
public final class Glob {

    private static final int NO_MATCH = -1;

    private Glob() {}

    /**
     * Returns whether the pattern matches the whole text. As in Redis, only the empty pattern matches an empty text.
     */
    public static boolean matches(Bytes pattern, Bytes text) {
        if (text.isEmpty()) {
            return pattern.isEmpty();
        }
        int inPattern = 0;
        int inText = 0;
        int afterStar = NO_MATCH;
        int starReach = 0;
        while (inText < text.length()) {
            if (inPattern < pattern.length() && pattern.at(inPattern) == '*') {
                afterStar = ++inPattern;
                starReach = inText;
                if (afterStar == pattern.length()) {
                    return true;
                }
                continue;
            }
            inPattern = inPattern < pattern.length() ? matchOne(pattern, inPattern, text.at(inText++)) : NO_MATCH;
            if (inPattern == NO_MATCH) {
                if (afterStar == NO_MATCH) {
                    return false;
                }
                inPattern = afterStar;
                inText = ++starReach;
            }
        }
        while (inPattern < pattern.length() && pattern.at(inPattern) == '*') {
            inPattern++;
        }
        return inPattern == pattern.length();
    }

    /** Like {@link #matches}, but ignores the case of ASCII letters. */
    public static boolean matchesIgnoringCase(Bytes pattern, Bytes text) {
        return matches(lowerCase(pattern), lowerCase(text));
    }

    /** Matches one element of the pattern, and returns the position after it. */
    private static int matchOne(Bytes pattern, int position, byte actual) {
        byte element = pattern.at(position);
        if (element == '[') {
            return matchClass(pattern, position + 1, actual);
        }
        if (element == '\\' && position + 1 < pattern.length()) {
            return pattern.at(position + 1) == actual ? position + 2 : NO_MATCH;
        }
        return element == '?' || element == actual ? position + 1 : NO_MATCH;
    }

    /** Matches a character class. A class without a closing bracket extends to the end of the pattern. */
    private static int matchClass(Bytes pattern, int start, byte actual) {
        int end = pattern.length();
        boolean negated = start < end && pattern.at(start) == '^';
        int position = negated ? start + 1 : start;
        boolean found = false;
        while (position < end && pattern.at(position) != ']') {
            byte first = pattern.at(position);
            if (first == '\\' && position + 1 < end) {
                found |= pattern.at(position + 1) == actual;
                position += 2;
            } else if (position + 2 < end && pattern.at(position + 1) == '-') {
                byte last = pattern.at(position + 2);
                found |= actual >= Math.min(first, last) && actual <= Math.max(first, last);
                position += 3;
            } else {
                found |= first == actual;
                position++;
            }
        }
        return found == negated ? NO_MATCH : Math.min(position + 1, end);
    }

    private static Bytes lowerCase(Bytes text) {
        byte[] lowered = text.toArray();
        for (int index = 0; index < lowered.length; index++) {
            lowered[index] = (byte) Bytes.lowerCase(lowered[index]);
        }
        return Bytes.wrap(lowered);
    }
}
