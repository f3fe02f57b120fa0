package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.admin.AdminExtension;
import io.mortise.api.Extension;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.connection.ConnectionExtension;
import io.mortise.strings.StringsExtension;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import io.mortise.transactions.TransactionsExtension;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server with persistence, and one client of it. */
record Node(InProcessServer server, RespClient client) implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Starts on a disk that syncs nothing, which is quick. The flags have spaces between them. */
    static Node start(Path folder, String flags) throws IOException, StartupException {
        return start(folder, new FaultyDisk(), flags);
    }

    static Node start(Path folder, Disk disk, String flags, Extension... more) throws IOException, StartupException {
        List<String> arguments = new ArrayList<>(
                List.of("--dir", folder.toString(), "--save", "", "--databases", "2", "--io-threads", "2"));
        requireNonNull(Words.split(Bytes.of(flags))).forEach(word -> arguments.add(word.toString()));
        List<Extension> extensions = new ArrayList<>(List.of(
                new StringsExtension(),
                new TransactionsExtension(),
                new ConnectionExtension(),
                new AdminExtension(),
                new PersistenceExtension(disk, InstantSource.system())));
        extensions.addAll(List.of(more));
        InProcessServer server = InProcessServer.start(extensions, arguments);
        return new Node(server, server.connect());
    }

    /** Every file under a folder, by its path from there. */
    static Map<Path, Bytes> files(Path folder) throws IOException {
        Map<Path, Bytes> files = new HashMap<>();
        try (Stream<Path> all = Files.walk(folder)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(folder.relativize(file), Bytes.wrap(Files.readAllBytes(file)));
            }
        }
        return files;
    }

    /** Sends a request with spaces between its words, and returns the reply as a table would show it. */
    String call(String request) {
        return client.call((Object[]) request.split(" ", -1)).toString();
    }

    long number(String key) {
        return client.require("INCRBY", key, 0).integer();
    }

    boolean reports(String field) {
        return client.require("INFO", "persistence").text().contains(field + "\r\n");
    }

    /** Waits until no save or rewrite runs, and none is about to. */
    void settle() {
        Await.until("the background work has ended", PATIENCE, () -> {
            String info = client.require("INFO", "persistence").text();
            return !info.contains("_in_progress:1") && !info.contains("_scheduled:1");
        });
    }

    @Override
    public void close() {
        client.close();
        server.close();
    }
}
