package io.mortise.arrays;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import org.jspecify.annotations.Nullable;

/**
 * Compiles a POSIX extended regular expression on bytes with RE2/J, whose matching time is linear in the text. An instance
 * rewrites one expression in RE2's syntax, and estimates the size of its program, which RE2/J does not limit.
 */
final class RegularExpression {

    private static final int MAX_LENGTH = 2048;
    private static final int MAX_PROGRAM_SIZE = 20_000;

    /** The bytes above ASCII become private-use characters, which have no case. */
    private static final char PRIVATE_USE = '\uE000';

    private static final java.util.regex.Pattern REPETITION =
            java.util.regex.Pattern.compile("\\{(\\d{0,5}),?(\\d{0,5})}");

    private static final java.util.regex.Pattern FLAGS_OR_QUOTATION =
            java.util.regex.Pattern.compile("(?s)\\(\\?[a-zA-Z-]*\\)|\\\\Q.*?(\\\\E|\\z)");

    private final String source;
    private final StringBuilder rewritten = new StringBuilder();
    private int position;

    private RegularExpression(String source) {
        this.source = source;
    }

    /** The result is for one thread. */
    static Predicate<Bytes> compile(Bytes expression, boolean ignoresCase) {
        if (expression.isEmpty()) {
            throw new CommandException("ERR regular expression is empty");
        }
        if (expression.length() > MAX_LENGTH) {
            throw new CommandException("ERR regular expression is too long, maximum is " + MAX_LENGTH + " bytes");
        }
        try {
            String rewritten = new RegularExpression(characters(expression)).rewrite();
            Matcher matcher = Pattern.compile(rewritten, Pattern.DOTALL | (ignoresCase ? Pattern.CASE_INSENSITIVE : 0))
                    .matcher("");
            return value -> matcher.reset(characters(value)).find();
        } catch (PatternSyntaxException e) {
            throw invalid(e.getDescription());
        }
    }

    private static String characters(Bytes bytes) {
        char[] characters = new char[bytes.length()];
        for (int index = 0; index < characters.length; index++) {
            byte next = bytes.at(index);
            characters[index] = (char) (next >= 0 ? next : PRIVATE_USE + (next & 0xff));
        }
        return new String(characters);
    }

    private String rewrite() {
        Deque<Long> sizesBeforeGroups = new ArrayDeque<>();
        long size = 0;
        long lastItem = 0;
        while (position < source.length()) {
            char next = source.charAt(position);
            MatchResult repetition = next == '{' ? lookingAt(REPETITION) : null;
            MatchResult special = next == '(' || next == '\\' ? lookingAt(FLAGS_OR_QUOTATION) : null;
            if (special != null) {
                size += special.group().length();
                lastItem = Math.max(lastItem, 1);
                copy(special.group().length());
            } else if (repetition != null) {
                long times = repeat(repetition.group(), repetition.group(1), repetition.group(2));
                size += lastItem * (times - 1);
                lastItem *= times;
            } else if (next == ')' && !sizesBeforeGroups.isEmpty()) {
                lastItem = size - sizesBeforeGroups.pop();
                copy(1);
            } else if ("*+?".indexOf(next) >= 0) {
                copy(1);
            } else {
                if (next == '(') {
                    sizesBeforeGroups.push(size);
                }
                item(next);
                size++;
                lastItem = 1;
            }
            if (size > MAX_PROGRAM_SIZE) {
                throw invalid("its repetitions make it too large");
            }
        }
        return rewritten.toString();
    }

    private @Nullable MatchResult lookingAt(java.util.regex.Pattern token) {
        java.util.regex.Matcher match = token.matcher(source).region(position, source.length());
        return match.lookingAt() ? match : null;
    }

    /** Returns how often the item before is copied. RE2 needs the lower bound that POSIX lets you leave out. */
    private long repeat(String text, String least, String most) {
        rewritten.append(least.isEmpty() ? "{0" + text.substring(1) : text);
        position += text.length();
        return Math.max(1, Math.max(Long.parseLong("0" + least), Long.parseLong("0" + most)));
    }

    private void item(char first) {
        char second = position + 1 < source.length() ? source.charAt(position + 1) : '\0';
        if (first == '[') {
            bracket();
        } else if (first == ')') {
            replace(1, "\\)");
        } else if (first != '\\') {
            copy(1);
        } else if (second >= '1' && second <= '9') {
            throw new CommandException("ERR regular expression backreferences are not supported");
        } else if (second == '<' || second == '>') {
            replace(2, "\\b");
        } else {
            copy(2);
        }
    }

    /** In POSIX a backslash between brackets is an ordinary character. */
    private void bracket() {
        copy(source.startsWith("[^", position) ? 2 : 1);
        for (int first = position; position < source.length(); ) {
            int classEnd = source.startsWith("[:", position) ? source.indexOf(":]", position + 2) : -1;
            char next = source.charAt(position);
            if (next == '\\') {
                replace(1, "\\\\");
            } else if (next == ']' && position > first) {
                copy(1);
                return;
            } else {
                copy(classEnd < 0 ? 1 : classEnd + 2 - position);
            }
        }
    }

    private void copy(int length) {
        replace(length, source.substring(position, Math.min(position + length, source.length())));
    }

    private void replace(int length, String replacement) {
        rewritten.append(replacement);
        position += length;
    }

    private static CommandException invalid(String reason) {
        return new CommandException("ERR invalid regular expression: " + reason);
    }
}
