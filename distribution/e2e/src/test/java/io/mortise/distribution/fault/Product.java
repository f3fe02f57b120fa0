package io.mortise.distribution.fault;

import io.mortise.testkit.Peer;
import io.mortise.testkit.TestOptions;
import java.util.List;
import java.util.Locale;

/** Whose server a node runs. Both become a sentinel with {@code --sentinel}. */
public enum Product {
    MORTISE,
    REDIS;

    /** Mortise, unless {@code -Dproduct=redis} is given. */
    public static Product chosen() {
        return valueOf(System.getProperty("product", "mortise").toUpperCase(Locale.ROOT));
    }

    String program() {
        return (this == MORTISE ? TestOptions.home().resolve("bin/mortise-server") : Peer.REDIS_7_4.program())
                .toAbsolutePath()
                .toString();
    }

    /** Lines that every config file starts with. */
    List<String> configuration() {
        return this == MORTISE ? List.of("io-threads 1") : List.of();
    }
}
