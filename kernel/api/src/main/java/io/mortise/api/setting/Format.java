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
 * How a setting's value is typed and shown.
 *
 * @param parser reads the text, or throws {@link SettingException}
 * @param printer gives a text that the parser reads back
 * @param shape how a config file spells it
 * @param <T> the type of the value
 */
public record Format<T>(Function<String, T> parser, Function<T, String> printer, Shape shape) {

    private static final Pattern MEMORY = Pattern.compile("(\\d{1,19})(?:([kmg])(b?)|b?)", Pattern.CASE_INSENSITIVE);

    private static final Pattern PLAIN_WORD = Pattern.compile("[!-~&&[^\"'\\\\]]+");

    /** A format of one word. */
    public static <T> Format<T> of(Function<String, T> parser, Function<T, String> printer) {
        return new Format<>(parser, printer, Shape.WORD);
    }

    /** Any text. */
    public static Format<String> text() {
        return of(text -> text, text -> text);
    }

    /** Words with spaces between them. */
    public static Format<List<String>> words() {
        return new Format<>(
                text -> text.isBlank() ? List.of() : List.of(text.strip().split("\\s+")),
                words -> String.join(" ", words),
                Shape.WORDS);
    }

    /** The words of each line on which the directive stands, as for {@code user}. See {@link Shape#REPEATED}. */
    public static Format<List<List<String>>> repeated() {
        return new Format<>(
                text -> text.lines().map(Format::split).toList(),
                lines -> lines.stream().map(words -> spell(words) + "\n").collect(Collectors.joining()),
                Shape.REPEATED);
    }

    /** The words as one line of a config file has them, each in quotes if it needs those. */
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

    /** A constant of the enum, typed in lower case with hyphens. */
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

    /** How a config file spells a value. The parser gets one text, with spaces between its words. */
    public enum Shape {
        /** One word, quoted if need be. The last line counts. */
        WORD,
        /** Any number of words. The last line counts. */
        WORDS,
        /** Any number of words. Lines add up, and an empty value clears those before it. */
        LINES,
        /**
         * Lines that stay apart; again an empty value clears those before it. The text has each one {@linkplain #spell
         * spelt} and ended by a line feed. {@code CONFIG GET} and {@code SET} do not know such a setting.
         */
        REPEATED
    }
}
