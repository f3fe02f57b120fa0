package io.mortise.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A short notation for the requests of a test. It reads back what {@link Request#toString} prints. */
public final class RequestSyntax {
    private static final Pattern WORD = Pattern.compile(
            "\\s*(?:\"(?<quoted>(?:[^\"\\\\]++|\\\\.)*+)\"(?:\\*(?<times>\\d+))?|(?<bare>[^\\s\"]\\S*))(?=\\s|$)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.)");
    private static final Pattern SERIES = Pattern.compile("(.*)\\{(-?\\d+)\\.\\.(-?\\d+)}(.*)");

    private RequestSyntax() {}

    /**
     * Reads a line of words parted by spaces. A word in double quotes takes the escapes {@code \xff \r \n \t \" \\},
     * and {@code "ab"*3} repeats it. Outside quotes, {@code f{1..3}} stands for {@code f1 f2 f3}.
     *
     * @throws IllegalArgumentException if a quote is left open
     */
    public static Request parse(String line) {
        return new Request(words(line));
    }

    private static List<ByteString> words(String line) {
        List<ByteString> words = new ArrayList<>();
        int end = line.stripTrailing().length();
        Matcher word = WORD.matcher(line);
        for (int position = 0; position < end; position = word.end()) {
            if (!word.region(position, end).lookingAt()) {
                throw new IllegalArgumentException("Unbalanced quotes in: " + line);
            }
            if (word.group("bare") != null) {
                words.addAll(expand(word.group("bare")));
            } else {
                int times = word.group("times") == null ? 1 : Integer.parseInt(word.group("times"));
                words.add(ByteString.of(
                        unescape(word.group("quoted")).repeat(times).getBytes(ISO_8859_1)));
            }
        }
        return words;
    }

    private static List<ByteString> expand(String bare) {
        Matcher series = SERIES.matcher(bare);
        if (!series.matches()) {
            return List.of(ByteString.of(bare));
        }
        return LongStream.rangeClosed(Long.parseLong(series.group(2)), Long.parseLong(series.group(3)))
                .mapToObj(number -> ByteString.of(series.group(1) + number + series.group(4)))
                .toList();
    }

    /** Returns one character for each byte. */
    private static String unescape(String quoted) {
        return ESCAPE.matcher(new String(quoted.getBytes(UTF_8), ISO_8859_1))
                .replaceAll(escape -> Matcher.quoteReplacement(meaningOf(escape.group(1))));
    }

    private static String meaningOf(String escape) {
        return switch (escape) {
            case "r" -> "\r";
            case "n" -> "\n";
            case "t" -> "\t";
            default -> escape.length() == 1 ? escape : Character.toString(HexFormat.fromHexDigits(escape, 1, 3));
        };
    }
}
