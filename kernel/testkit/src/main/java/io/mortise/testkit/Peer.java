package io.mortise.testkit;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** The real servers whose replies count as right. */
public enum Peer {
    /** The reference for all that it knows. It is found on {@code PATH}. */
    REDIS_7_4("redis", "7.4"),
    /** Only as a primary. */
    REDIS_6_2("redis", "6.2"),

    REDIS_8_8("redis", "8.8"),
    VALKEY_9_1("valkey", "9.1");

    private final String product;
    private final String version;

    Peer(String product, String version) {
        this.product = product;
        this.version = version;
    }

    /** Returns the peer with a name such as {@code redis-8.8}. */
    public static Peer named(String name) {
        return Stream.of(values())
                .filter(peer -> peer.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(name + " is not one of " + List.of(values())));
    }

    /** Starts a program that takes Redis's own settings, with persistence off unless the flags say otherwise. */
    public static ServerProcess startProgram(Path program, String... flags) {
        List<String> command =
                new ArrayList<>(List.of(program.toAbsolutePath().toString(), "--save", "", "--appendonly", "no"));
        command.addAll(List.of(flags));
        return ServerProcess.start(command, Map.of());
    }

    /** Starts this peer. If it is missing the test is skipped, or fails where peers are required. */
    public ServerProcess start(String... flags) {
        return startProgram(program(), flags);
    }

    /** The server's program. If it is missing the test is skipped, or fails where peers are required. */
    public Path program() {
        NeedsPeer.Tracker.requireAnnotation(this);
        Path program = folders()
                .map(folder -> folder.resolve(product + "-server"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> missing("it is not " + (this == REDIS_7_4 ? "on PATH" : "under MORTISE_PEERS")));
        String banner = versionBanner(program);
        if (!banner.contains(" v=" + version + ".")) {
            throw missing(program + " is " + banner);
        }
        return program;
    }

    private static String versionBanner(Path program) {
        try (InputStream output =
                new ProcessBuilder(program.toString(), "--version").start().getInputStream()) {
            return new String(output.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<Path> folders() {
        if (this == REDIS_7_4) {
            return Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
        }
        return Optional.ofNullable(System.getenv("MORTISE_PEERS"))
                .map(root -> Path.of(root, this + (this == REDIS_6_2 ? ".6" : ".0"), "bin"))
                .stream();
    }

    private RuntimeException missing(String reason) {
        String message = "This test needs " + this + ", but " + reason;
        boolean required = Boolean.parseBoolean(System.getenv("MORTISE_REQUIRE_PEERS"));
        return required ? new IllegalStateException(message) : new TestAbortedException(message);
    }

    @Override
    public String toString() {
        return product + "-" + version;
    }
}
