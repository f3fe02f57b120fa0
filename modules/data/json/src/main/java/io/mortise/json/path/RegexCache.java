package io.mortise.json.path;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongConsumer;

/** Runs the regular expressions of one evaluation. RE2/J takes linear time, and has nearly the syntax of RedisJSON's. */
final class RegexCache {

    /** RE2/J compiles by recursion, and writes each counted repetition out. So both sizes need a limit. */
    private static final int MAX_LENGTH = 1000;

    private static final int MAX_EXPANDED_LENGTH = 20_000;
    private static final int MAX_CACHED = 64;

    /** A search costs at most the text's length times the program's size. That many of those count as one step. */
    private static final int WORK_PER_STEP = 64;

    /** Splits an expression. Group 1 is a repetition's highest count, and group 2 is a token that is no atom. */
    private static final Pattern TOKEN = Pattern.compile(String.join(
            "|",
            "(?s)\\{(?:\\d+,)?(\\d{1,4}),?\\}",
            "([*+?]|\\(\\?[a-zA-Z-]*\\)|\\\\Q\\\\E)",
            "\\\\Q.*?(?:\\\\E|$)", // Quoted text.
            "\\\\[pPx]\\{[^}]*\\}|\\\\.", // An escape.
            "\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*\\]", // A class of characters.
            "."));

    private final Map<Bytes, Optional<Pattern>> compiled = new HashMap<>();
    private final LongConsumer spend;

    /** A cache that reports the steps which its work counts as. */
    RegexCache(LongConsumer spend) {
        this.spend = spend;
    }

    /** Whether the text contains a match. As in RedisJSON, an invalid expression matches nothing. */
    boolean find(Bytes expression, Bytes text) {
        if (compiled.size() > MAX_CACHED) {
            compiled.clear();
        }
        Optional<Pattern> pattern = compiled.computeIfAbsent(expression, this::compile);
        if (pattern.isEmpty()) {
            return false;
        }
        spend.accept((long) text.length() * pattern.get().programSize() / WORK_PER_STEP);
        return pattern.get().matcher(text.toString()).find();
    }

    private Optional<Pattern> compile(Bytes expression) {
        if (expression.length() > MAX_LENGTH || expandsTooFar(expression.toString())) {
            throw new CommandException("ERR a regular expression may have " + MAX_LENGTH + " bytes, and "
                    + MAX_EXPANDED_LENGTH + " with its repetitions written out");
        }
        try {
            Pattern pattern = Pattern.compile(expression.toString());
            spend.accept(pattern.programSize());
            return Optional.of(pattern);
        } catch (PatternSyntaxException invalid) {
            return Optional.empty();
        }
    }

    private static boolean expandsTooFar(String expression) {
        if (expression.indexOf('{') < 0) {
            return false;
        }
        Deque<Long> groupStarts = new ArrayDeque<>();
        long length = 0;
        long lastAtom = 0;
        for (Matcher token = TOKEN.matcher(expression); token.find() && length <= MAX_EXPANDED_LENGTH; ) {
            if (token.group(1) != null) {
                long repeated = lastAtom * Math.max(1, Integer.parseInt(token.group(1)));
                length += repeated - lastAtom;
                lastAtom = repeated;
            } else if (token.group().equals("(")) {
                groupStarts.push(length);
            } else if (token.group().equals(")") && !groupStarts.isEmpty()) {
                lastAtom = ++length - groupStarts.pop();
            } else {
                length += token.group().length();
                lastAtom = token.group().length() + (token.group(2) == null ? 0 : lastAtom);
            }
        }
        return length > MAX_EXPANDED_LENGTH;
    }
}
