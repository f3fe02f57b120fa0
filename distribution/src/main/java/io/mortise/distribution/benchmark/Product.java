package io.mortise.distribution.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The servers that can be measured. */
enum Product {
    MORTISE,
    REDIS,
    VALKEY;

    private static final List<String> PERSISTENCE_OFF = List.of("--save", "", "--appendonly", "no");

    /** Returns the command that starts this server on the server's cores, with persistence off. */
    List<String> command(Options options) {
        List<String> command = new ArrayList<>(List.of("taskset", "-c", options.serverCpus));
        if (this == MORTISE) {
            command.add(options.mortiseHome
                    .resolve("bin/mortise-server")
                    .toAbsolutePath()
                    .toString());
            command.addAll(PERSISTENCE_OFF);
            command.addAll(options.mortiseArguments);
        } else {
            command.add(this == REDIS ? options.redisProgram("redis-server") : options.valkeyProgram("valkey-server"));
            command.addAll(PERSISTENCE_OFF);
        }
        return command;
    }

    /** Returns the field of {@code INFO server} that holds this product's own version. */
    String versionField() {
        return name().toLowerCase(Locale.ROOT) + "_version";
    }

    @Override
    public String toString() {
        return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
    }
}
