package io.mortise.lua.library;

import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaString;
import java.util.Arrays;

/**
 * Matches a Lua pattern by backtracking, with no recursion. Each quantifier that could match in another way leaves a
 * <em>choice</em> on a stack, with the state of the captures. When an item fails, the newest choice is taken up.
 *
 * <p>As in C Lua, a zero byte ends the pattern, and a malformed item is an error only if the match gets that far.
 */
final class PatternMatcher {
    static final int NO_MATCH = -1;

    private static final int MAX_CAPTURES = 32;
    private static final int MAX_CHOICES = 100_000;

    // The fields of a choice. A greedy quantifier gives characters back down to its LIMIT; a lazy one has the limit
    // LAZY.
    private static final int POSITION = 0;
    private static final int LIMIT = 1;
    private static final int ITEM = 2;
    private static final int ITEM_END = 3;
    private static final int CAPTURE_COUNT = 4;
    private static final int OPEN_CAPTURES = 5;
    private static final int CHOICE_SIZE = 6;
    private static final int LAZY = -1;

    /** The end of a capture of the form {@code ()}. */
    private static final int POSITION_CAPTURE = -1;

    private static final int[] EMPTY = {};

    private final Invocation call;
    private final LuaString subject;
    private final LuaString pattern;
    private final int patternEnd;
    private int[] choices = EMPTY;
    private int choicesEnd;

    /** The start and the end of each capture. */
    private int[] captures = EMPTY;

    private int captureCount;

    /** One bit for each capture that has not been closed. */
    private int openCaptures;

    private int position;
    private int item;

    PatternMatcher(Invocation call, LuaString subject, LuaString pattern) {
        this.call = call;
        this.subject = subject;
        this.pattern = pattern;
        this.patternEnd = pattern.lengthInC();
        call.interpreter().workOnBytes(patternEnd);
    }

    /** Matches the pattern from that item on, exactly at the start. Returns the end of the match, or {@link #NO_MATCH}. */
    int matchAt(int start, int firstItem) {
        position = start;
        item = firstItem;
        choicesEnd = 0;
        captureCount = 0;
        openCaptures = 0;
        call.interpreter().work(1);
        while (item < patternEnd) {
            if (!matchItem() && !backtrack()) {
                return NO_MATCH;
            }
        }
        return position;
    }

    int captureCount() {
        return captureCount;
    }

    /** A capture of the last match, which began at {@code start}. Without captures, the first one is the whole match. */
    Object capture(int index, int start) {
        if (index >= captureCount) {
            if (index != 0) {
                throw call.error("invalid capture index");
            }
            return call.interpreter().newString(subject.bytes(), start, position - start);
        }
        if (isOpen(index)) {
            throw call.error("unfinished capture");
        }
        int from = captures[2 * index];
        int to = captures[2 * index + 1];
        return to == POSITION_CAPTURE
                ? (Object) (from + 1.0)
                : call.interpreter().newString(subject.bytes(), from, to - from);
    }

    private boolean matchItem() {
        int first = patternAt(item);
        int second = patternAt(item + 1);
        if (first == '(') {
            openCapture(second == ')');
            return true;
        } else if (first == ')') {
            closeCapture();
            return true;
        } else if (first == '$' && item + 1 == patternEnd) {
            item++;
            return position == subject.length();
        } else if (first == '%' && second == 'b') {
            return matchBalanced();
        } else if (first == '%' && second == 'f') {
            return matchFrontier();
        } else if (first == '%' && CharacterClasses.isDigit(second)) {
            return matchBackReference(second - '1');
        }
        return matchCharacters();
    }

    private boolean matchCharacters() {
        int start = item;
        int end = endOfClass(start);
        int quantifier = patternAt(end);
        item = end + 1;
        switch (quantifier) {
            case '-' -> addChoice(LAZY, start, end);
            case '?', '*', '+' -> {
                int least = quantifier == '+' ? position + 1 : position;
                int most = quantifier == '?' ? position + 1 : subject.length();
                while (position < most && matchesAt(position, start, end)) {
                    position++;
                }
                if (position > least) {
                    addChoice(least, start, end);
                }
                return position >= least;
            }
            default -> {
                item = end;
                return matchesAt(position++, start, end);
            }
        }
        return true;
    }

    /** Goes on from the newest choice that has another way, and tells whether there was one. */
    private boolean backtrack() {
        for (; choicesEnd > 0; choicesEnd -= CHOICE_SIZE) {
            int choice = choicesEnd - CHOICE_SIZE;
            int tried = choices[choice + POSITION];
            boolean isLazy = choices[choice + LIMIT] == LAZY;
            call.interpreter().work(1);
            if (isLazy
                    ? matchesAt(tried, choices[choice + ITEM], choices[choice + ITEM_END])
                    : tried > choices[choice + LIMIT]) {
                position = isLazy ? tried + 1 : tried - 1;
                choices[choice + POSITION] = position;
                item = choices[choice + ITEM_END] + 1;
                captureCount = choices[choice + CAPTURE_COUNT];
                openCaptures = choices[choice + OPEN_CAPTURES];
                return true;
            }
        }
        return false;
    }

    private void addChoice(int limit, int start, int end) {
        if (choicesEnd == choices.length) {
            if (choicesEnd >= MAX_CHOICES * CHOICE_SIZE) {
                throw call.error("pattern too complex");
            }
            choices = Arrays.copyOf(
                    choices, Math.min(MAX_CHOICES * CHOICE_SIZE, Math.max(4 * CHOICE_SIZE, 2 * choicesEnd)));
        }
        choices[choicesEnd + POSITION] = position;
        choices[choicesEnd + LIMIT] = limit;
        choices[choicesEnd + ITEM] = start;
        choices[choicesEnd + ITEM_END] = end;
        choices[choicesEnd + CAPTURE_COUNT] = captureCount;
        choices[choicesEnd + OPEN_CAPTURES] = openCaptures;
        choicesEnd += CHOICE_SIZE;
    }

    private void openCapture(boolean isPosition) {
        if (captureCount == MAX_CAPTURES) {
            throw call.error("too many captures");
        }
        if (2 * captureCount == captures.length) {
            captures = Arrays.copyOf(captures, Math.max(8, 2 * captures.length));
        }
        captures[2 * captureCount] = position;
        captures[2 * captureCount + 1] = POSITION_CAPTURE;
        openCaptures |= isPosition ? 0 : 1 << captureCount;
        captureCount++;
        item += isPosition ? 2 : 1;
    }

    private void closeCapture() {
        if (openCaptures == 0) {
            throw call.error("invalid pattern capture");
        }
        int innermost = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(openCaptures);
        openCaptures ^= 1 << innermost;
        captures[2 * innermost + 1] = position;
        item++;
    }

    private boolean matchBalanced() {
        if (item + 3 >= patternEnd) {
            throw call.error("unbalanced pattern");
        }
        int opening = pattern.at(item + 2);
        int closing = pattern.at(item + 3);
        item += 4;
        if (position == subject.length() || subject.at(position++) != opening) {
            return false;
        }
        int depth = 1;
        for (; depth > 0 && position < subject.length(); position++) {
            call.interpreter().work(1);
            depth += subject.at(position) == closing ? -1 : subject.at(position) == opening ? 1 : 0;
        }
        return depth == 0;
    }

    private boolean matchFrontier() {
        int set = item + 2;
        if (patternAt(set) != '[') {
            throw call.error("missing '[' after '%f' in pattern");
        }
        item = endOfClass(set);
        call.interpreter().work(item - set);
        return !CharacterClasses.matches(position == 0 ? 0 : subject.at(position - 1), pattern, set, item)
                && CharacterClasses.matches(
                        position == subject.length() ? 0 : subject.at(position), pattern, set, item);
    }

    private boolean matchBackReference(int index) {
        if (index < 0 || index >= captureCount || isOpen(index)) {
            throw call.error("invalid capture index");
        }
        int from = captures[2 * index];
        int to = captures[2 * index + 1];
        if (to == POSITION_CAPTURE || to - from > subject.length() - position) {
            return false;
        }
        call.interpreter().work(1 + ((to - from) >>> 5));
        item += 2;
        position += to - from;
        return Arrays.equals(subject.bytes(), from, to, subject.bytes(), position - (to - from), position);
    }

    private boolean matchesAt(int index, int start, int end) {
        call.interpreter().work(end - start);
        return index < subject.length() && CharacterClasses.matches(subject.at(index), pattern, start, end);
    }

    /** Where the one-character item that starts there ends. The first character of a set may be {@code ]}. */
    private int endOfClass(int start) {
        if (pattern.at(start) == '%') {
            if (start + 1 == patternEnd) {
                throw call.error("malformed pattern (ends with '%')");
            }
            return start + 2;
        }
        if (pattern.at(start) != '[') {
            return start + 1;
        }
        int index = patternAt(start + 1) == '^' ? start + 2 : start + 1;
        do {
            if (index >= patternEnd) {
                throw call.error("malformed pattern (missing ']')");
            }
            index += pattern.at(index) == '%' ? 2 : 1;
        } while (patternAt(index) != ']');
        return index + 1;
    }

    private boolean isOpen(int capture) {
        return (openCaptures & 1 << capture) != 0;
    }

    private int patternAt(int index) {
        return index < patternEnd ? pattern.at(index) : 0;
    }
}
