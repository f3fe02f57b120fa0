package io.mortise.distribution.fault;

import io.mortise.testkit.Peer;
import io.mortise.testkit.TestOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Whose server a node runs. Both become a sentinel with {@code --sentinel}. */
public enum Product {
    MORTISE,
    REDIS,
    /** An earlier Mortise, whose unzipped build {@code -Dreleased.home} names. */
    RELEASED;

    /** Mortise, unless {@code -Dproduct=redis} is given. */
    public static Product chosen() {
        return valueOf(System.getProperty("product", "mortise").toUpperCase(Locale.ROOT));
    }

    String program() {
        Path program = switch (this) {
            case MORTISE -> TestOptions.home().resolve("bin/mortise-server");
            case REDIS -> Peer.REDIS_7_4.program();
            case RELEASED -> Path.of(System.getProperty("released.home"), "bin/mortise-server");
        };
        return program.toAbsolutePath().toString();
    }

    /** Lines that every config file starts with. */
    List<String> configuration() {
        return this == REDIS ? List.of() : List.of("io-threads 1");
    }
}
