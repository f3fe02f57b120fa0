package io.mortise.distribution.differential;

import static java.util.Map.entry;

import io.mortise.client.ByteString;
import io.mortise.testkit.RequestSyntax;
import java.util.List;
import java.util.Map;

/** The placeholders that every family can use, and the awkward words that they and the mutations draw on. */
final class Placeholders {
    static final List<ByteString> EDGE_INTEGERS = words("""
            0 1 -1 2 127 128 -128 -129 255 256 4095 4096 32767 32768 -32769 65536 8388608 2147483647 2147483648
            -2147483648 -2147483649 4294967295 4294967296 9007199254740993 4611686018427387904 9223372036854775806
            9223372036854775807 -9223372036854775807 -9223372036854775808""");

    static final List<ByteString> EDGE_FLOATS = words("""
            0.0 -0.0 0.1 -0.1 .5 5. 1e3 1E3 1e+3 1.5e-3 2.5e-7 1e15 1e17 1e21 1e30 -1e30 3.0000000000000004
            1.7976931348623157e308 4.9e-324 inf +inf -inf Infinity""");

    static final List<ByteString> MALFORMED_NUMBERS = words("""
            "" " " " 1" "1 " "1\\x00" +1 01 -0 - + --1 1x 1e 1.2.3 1,5 1d 1f 0x10 nan 1e400 1e-400 1e5000
            9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616""");

    /** Strings on both sides of the usual limits on length, and strings that text handling would spoil. */
    static final List<ByteString> ODD_STRINGS = words("""
            "" "\\x00" "a\\x00b" "\\xff" "\\x80\\xfe" "\\r\\n" "a b" "\\xc3\\xa9" "\\"'" %s * A
            "x"*17 "x"*44 "x"*45 "x"*64 "x"*65 "y"*130 "z"*300""");

    private static final List<ByteString> PATTERNS =
            words("* ** ? ?? m* *1 m? *:* *:[0-2] m[1-5] m[^1] [a-m]* m[5-1] \\m1 m[ [] *\\ x*x \"\" \"*\\xff*\"");

    /** 2096, in seconds: an absolute time that no run reaches. */
    private static final long FAR_FUTURE = 4_000_000_000L;

    // Times to live are long, so that nothing expires during a run. They are widely spread, so that the outcome of
    // comparing two of them, as EXPIRE GT does, never rests on the clock.
    static final Map<String, Generator> PLACEHOLDERS = Map.ofEntries(
            entry("value", Placeholders::value),
            entry("member", Placeholders::member),
            entry("field", Placeholders::member),
            entry("integer", dice -> dice.percent(85) ? dice.between(-20, 20) : dice.pick(EDGE_INTEGERS)),
            entry("float", dice -> dice.percent(85) ? dice.between(-40, 40) / 4.0 : dice.pick(EDGE_FLOATS)),
            entry("index", dice -> dice.percent(95) ? dice.between(-12, 12) : dice.pick(EDGE_INTEGERS)),
            entry("count", dice -> dice.percent(80) ? dice.between(0, 4) : dice.between(5, 40)),
            entry("pattern", dice -> dice.pick(PATTERNS)),
            entry("db", dice -> dice.oneOf(0, 0, 0, 1, 15)),
            entry("seconds", dice -> dice.between(1_000_000L, 1_000_000_000L)),
            entry("millis", dice -> dice.between(1_000_000_000L, 1_000_000_000_000L)),
            entry("unixtime", Placeholders::unixTime),
            entry("unixmillis", dice -> unixTime(dice) * 1000 + dice.between(0, 1)));

    private Placeholders() {}

    private static Object value(SeededRandom dice) {
        return switch (dice.between(0, 9)) {
            case 0, 1, 2 -> dice.between(-20, 20);
            case 3 -> dice.pick(dice.pick(List.of(EDGE_INTEGERS, MALFORMED_NUMBERS)));
            case 4 -> dice.pick(ODD_STRINGS);
            case 5 -> dice.bytes(dice.percent(95) ? dice.between(1, 80) : dice.between(1000, 20_000));
            default -> "v" + dice.between(0, 30);
        };
    }

    /** Comes from a small pool, so that commands meet what earlier ones stored. */
    private static Object member(SeededRandom dice) {
        return switch (dice.between(0, 19)) {
            case 0 -> dice.pick(ODD_STRINGS);
            case 1 -> dice.pick(dice.pick(List.of(EDGE_INTEGERS, MALFORMED_NUMBERS)));
            case 2, 3, 4, 5, 6 -> dice.between(-2, 5);
            default -> "m" + dice.between(0, 11);
        };
    }

    private static long unixTime(SeededRandom dice) {
        return dice.percent(90) ? FAR_FUTURE + 100L * dice.between(0, 5) : 1_000_000_000L;
    }

    private static List<ByteString> words(String text) {
        return RequestSyntax.parse(text).arguments();
    }
}
