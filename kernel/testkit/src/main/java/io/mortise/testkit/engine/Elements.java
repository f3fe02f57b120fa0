package io.mortise.testkit.engine;

import io.mortise.api.bytes.Bytes;
import java.util.List;

/** Kinds of names and elements. Each leads an engine through different forms as a collection grows. */
public enum Elements {
    /** Integers of every width. */
    INTEGERS,

    /** Short enough for any compact form: empty, binary, integers, and texts that only look like integers. */
    SHORT,

    /** Mostly short, but also of every length at which a layout may change, and now and then far longer than a page. */
    ANY;

    private static final List<String> AWKWARD = List.of(
            "",
            "0",
            "-0",
            "+1",
            "007",
            " 1",
            "1 ",
            "-",
            "1.0",
            "\0",
            "\r\n",
            "-1",
            "9223372036854775807",
            "9223372036854775808",
            "-9223372036854775808",
            "-9223372036854775809");
    private static final List<Integer> BOUNDARIES = List.of(64, 128, 255, 4096, 8192, 16384, 65536);

    public Bytes next(SeededRandom seeded) {
        return switch (this) {
            case INTEGERS -> Bytes.of(seeded.random().nextLong() >> seeded.below(Long.SIZE));
            case SHORT -> nextShort(seeded);
            case ANY -> seeded.oneIn(12) ? seeded.bytes(longLength(seeded)) : nextShort(seeded);
        };
    }

    private static Bytes nextShort(SeededRandom seeded) {
        return switch (seeded.below(8)) {
            case 0 -> Bytes.of(seeded.oneOf(AWKWARD));
            case 1 -> INTEGERS.next(seeded);
            case 2, 3 -> Bytes.of("member:" + seeded.below(1_000_000));
            default -> seeded.bytes(seeded.below(40));
        };
    }

    private static int longLength(SeededRandom seeded) {
        return seeded.oneIn(6) ? seeded.oneOf(BOUNDARIES) + 4 - seeded.below(20) : seeded.below(600);
    }
}
