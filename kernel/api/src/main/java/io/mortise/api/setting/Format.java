package io.mortise.api.setting;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.bytes.Words;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Converts a setting's value from and to text.
 *
 * @param parser parses the text, or throws {@link SettingException}
 * @param printer returns a text that the parser accepts
 * @param shape how the value is written in a config file
 * @param <T> the type of the value
 */
public record Format<T>(Function<String, T> parser, Function<T, String> printer, Shape shape) {

    private static final Pattern MEMORY = Pattern.compile("(\\d{1,19})(?:([kmg])(b?)|b?)", Pattern.CASE_INSENSITIVE);

    private static final Pattern PLAIN_WORD = Pattern.compile("[!-~&&[^\"'\\\\]]+");

    /** Returns a format whose value is one argument. */
    public static <T> Format<T> of(Function<String, T> parser, Function<T, String> printer) {
        return new Format<>(parser, printer, Shape.WORD);
    }

    /** Any text. */
    public static Format<String> text() {
        return of(text -> text, text -> text);
    }

    /** A list of arguments, separated by spaces. */
    public static Format<List<String>> words() {
        return new Format<>(
                text -> text.isBlank() ? List.of() : List.of(text.strip().split("\\s+")),
                words -> String.join(" ", words),
                Shape.WORDS);
    }

    /**
     * A directive that may appear on many lines, as {@code user} does. The value lists each line's arguments. See
     * {@link Shape#REPEATED}.
     */
    public static Format<List<List<String>>> repeated() {
        return new Format<>(
                text -> text.lines().map(Format::split).toList(),
                lines -> lines.stream().map(words -> spell(words) + "\n").collect(Collectors.joining()),
                Shape.REPEATED);
    }

    /** Joins the arguments into a line of a config file, and quotes those that need it. */
    public static String spell(List<String> words) {
        return words.stream()
                .map(word -> PLAIN_WORD.matcher(word).matches() ? word : Words.quote(Bytes.of(word)))
                .collect(Collectors.joining(" "));
    }

    /** {@code yes} or {@code no}. */
    public static Format<Boolean> yesOrNo() {
        return of(
                text -> switch (text.toLowerCase(Locale.ROOT)) {
                    case "yes" -> true;
                    case "no" -> false;
                    default -> throw new SettingException("argument must be 'yes' or 'no'");
                },
                value -> value ? "yes" : "no");
    }

    /** An integer within the inclusive bounds. */
    public static Format<Long> integer(long least, long most) {
        return of(text -> within(parseInteger(text), least, most), String::valueOf);
    }

    /** A number of bytes within the inclusive bounds, with an optional unit: k is 1,000, kb 1,024, and so on to gb. */
    public static Format<Long> memory(long least, long most) {
        return of(text -> within(parseMemory(text), least, most), String::valueOf);
    }

    /** A constant of the enum, written in lower case with hyphens: {@code ALLKEYS_LRU} is {@code allkeys-lru}. */
    public static <E extends Enum<E>> Format<E> choice(Class<E> type) {
        Function<E, String> printer =
                constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        List<E> constants = List.of(type.getEnumConstants());
        return of(
                text -> constants.stream()
                        .filter(constant -> printer.apply(constant).equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new SettingException("argument(s) must be one of the following: "
                                + constants.stream().map(printer).collect(Collectors.joining(", ")))),
                printer);
    }

    /** Reads the text, or throws {@link SettingException}. */
    public T parse(String text) {
        return parser.apply(text);
    }

    /** The value as text that parses back to it. */
    public String print(T value) {
        return printer.apply(value);
    }

    private static List<String> split(String line) {
        List<Bytes> words = Words.split(Bytes.of(line));
        if (words == null) {
            throw new SettingException("unbalanced quotes");
        }
        return words.stream().map(Bytes::toString).toList();
    }

    private static long parseInteger(String text) {
        Bytes digits = Bytes.of(text);
        if (!Numbers.isInteger(digits)) {
            throw new SettingException("argument couldn't be parsed into an integer");
        }
        return Numbers.parseOr(digits, 0);
    }

    private static long parseMemory(String text) {
        Matcher match = MEMORY.matcher(text);
        if (match.matches()) {
            int power =
                    match.group(2) == null ? 0 : "kmg".indexOf(match.group(2).toLowerCase(Locale.ROOT)) + 1;
            BigInteger unit =
                    BigInteger.valueOf("".equals(match.group(3)) ? 1000 : 1024).pow(power);
            BigInteger bytes = new BigInteger(match.group(1)).multiply(unit);
            if (bytes.bitLength() < Long.SIZE) {
                return bytes.longValue();
            }
        }
        throw new SettingException("argument must be a memory value");
    }

    private static long within(long value, long least, long most) {
        if (value < least || value > most) {
            throw new SettingException("argument must be between " + least + " and " + most + " inclusive");
        }
        return value;
    }

    /** How a value is written in a config file. The parser always gets one text, with spaces between the arguments. */
    public enum Shape {
        /** One argument, quoted if necessary. If the directive appears on several lines, the last one wins. */
        WORD,
        /** Any number of arguments. If the directive appears on several lines, the last one wins. */
        WORDS,
        /**
         * Any number of arguments. The arguments of all lines are joined, and an empty value discards the earlier
         * lines.
         */
        LINES,
        /**
         * Each line is kept separate, and an empty value discards the earlier lines. In the parser's text, each line is
         * formatted by {@link Format#spell} and ends with a line feed. {@code CONFIG GET} and {@code CONFIG SET} do not
         * offer such a setting.
         */
        REPEATED
    }
}
