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

    public Bytes next(Trial trial) {
        return switch (this) {
            case INTEGERS -> Bytes.of(trial.random().nextLong() >> trial.below(Long.SIZE));
            case SHORT -> nextShort(trial);
            case ANY -> trial.oneIn(12) ? trial.bytes(longLength(trial)) : nextShort(trial);
        };
    }

    private static Bytes nextShort(Trial trial) {
        return switch (trial.below(8)) {
            case 0 -> Bytes.of(trial.oneOf(AWKWARD));
            case 1 -> INTEGERS.next(trial);
            case 2, 3 -> Bytes.of("member:" + trial.below(1_000_000));
            default -> trial.bytes(trial.below(40));
        };
    }

    private static int longLength(Trial trial) {
        return trial.oneIn(6) ? trial.oneOf(BOUNDARIES) + 4 - trial.below(20) : trial.below(600);
    }
}
