package io.mortise.distribution.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The servers that can be measured. */
enum MeasuredProduct {
    /** Mortise on its default engine. The next three are Mortise on the engine of that name. */
    MORTISE,
    CHRONICLE,
    MAPDB,
    ROCKSDB,
    REDIS,
    VALKEY,
    /** Only for the JSON and disk suites. It always keeps its data on disk. */
    KVROCKS;

    private static final List<String> PERSISTENCE_OFF = List.of("--save", "", "--appendonly", "no");

    boolean isMortise() {
        return this != REDIS && this != VALKEY && this != KVROCKS;
    }

    /** Returns the command that starts this server on the server's cores, with persistence off where it can be. */
    List<String> command(BenchmarkOptions options) {
        List<String> command = new ArrayList<>(List.of("taskset", "-c", options.serverCpus));
        if (isMortise()) {
            command.add(options.mortiseHome
                    .resolve("bin/mortise-server")
                    .toAbsolutePath()
                    .toString());
            command.addAll(PERSISTENCE_OFF);
            if (this != MORTISE) {
                command.addAll(List.of("--storage-engine", lowerCase()));
            }
            command.addAll(options.mortiseArguments);
        } else if (this == KVROCKS) {
            command.addAll(List.of(options.kvrocksProgram(), "--workers", "1", "--dir", ".", "--log-dir", "stdout"));
        } else {
            command.add(this == REDIS ? options.redisProgram("redis-server") : options.valkeyProgram("valkey-server"));
            command.addAll(PERSISTENCE_OFF);
        }
        return command;
    }

    /** Returns the field of {@code INFO server} that holds this product's own version. */
    String versionField() {
        return (isMortise() ? MORTISE : this).lowerCase() + "_version";
    }

    String lowerCase() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return isMortise() && this != MORTISE
                ? MORTISE + " (" + lowerCase() + ")"
                : name().charAt(0) + lowerCase().substring(1);
    }
}
