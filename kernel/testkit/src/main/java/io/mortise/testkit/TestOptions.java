package io.mortise.testkit;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The system properties that steer the tests. {@code docs/testing.md} describes them. */
public final class TestOptions {
    private TestOptions() {}

    /** Returns the unzipped distribution. */
    public static Path home() {
        return Path.of(property("mortise.home")
                .orElseThrow(() -> new IllegalStateException("mortise.home is not set; run this with mvn verify")));
    }

    /** Returns the program to test in place of Mortise, if any. */
    public static Optional<Path> substituteServer() {
        return property("server").map(Path::of);
    }

    /** Returns whether the tests of a command family are to run. */
    public static boolean selects(String family) {
        return property("family")
                .map(names -> List.of(names.split(",")).contains(family))
                .orElse(true);
    }

    /** Returns whether a long test is to run on the engine. */
    public static boolean selects(Engine engine) {
        return property("engine").map(engine.toString()::equals).orElse(true);
    }

    /** Returns whether tables are to be recorded before they run. */
    public static boolean records() {
        return property("record").filter(value -> !value.equals("false")).isPresent();
    }

    /** Returns whether an option brings a real server into tests that otherwise run without one. */
    static boolean asksForPeer() {
        return records() || property("product").isPresent();
    }

    /** Returns the seed of the differential test; a new one at each call if the property is {@code random}. */
    public static long seed() {
        String seed = property("seed").orElse("1");
        return seed.equals("random") ? ThreadLocalRandom.current().nextLong(Long.MAX_VALUE) : Long.parseLong(seed);
    }

    /** Returns the number of commands in each run of the differential test. */
    public static int length() {
        return property("length").map(Integer::parseInt).orElse(3000);
    }

    private static Optional<String> property(String name) {
        return Optional.ofNullable(System.getProperty(name));
    }
}
