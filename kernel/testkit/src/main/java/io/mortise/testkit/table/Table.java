package io.mortise.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.testkit.Engine;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.SharedServer;
import io.mortise.testkit.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file of cases, with the real server that their replies come from. That is null if {@code -Drecord} cannot run it. */
public record Table(Path file, @Nullable Peer reference, List<TableCase> cases) {
    private static final String CASE = "== ";
    private static final String REFERENCE = "@reference ";

    /** Requests up to this long have their arrows lined up within a case. */
    private static final int WIDEST_ALIGNED_REQUEST = 60;

    public static Table read(Path file) throws IOException {
        Peer reference = Peer.REDIS_7_4;
        List<TableCase> cases = new ArrayList<>();
        int number = 0;
        try {
            for (String line :
                    Files.readAllLines(file).stream().map(String::strip).toList()) {
                number++;
                if (line.startsWith(REFERENCE)) {
                    reference = line.equals(REFERENCE + "none") ? null : Peer.named(line.substring(REFERENCE.length()));
                } else if (line.startsWith(CASE)) {
                    cases.add(new TableCase(line.substring(CASE.length()), new ArrayList<>()));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    lastOf(cases).steps().add(Step.parse(number, line));
                }
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(file + ":" + number + ": " + e.getMessage(), e);
        }
        return new Table(file, reference, cases);
    }

    private static TableCase lastOf(List<TableCase> cases) {
        if (cases.isEmpty()) {
            throw new IllegalArgumentException("A request needs a '== name of the case' line above it");
        }
        return cases.get(cases.size() - 1);
    }

    /** Checks every case on a server as it is, without emptying it first. */
    public void verify(Engine engine, TestServer server) {
        assertThat(cases).isNotEmpty();
        cases.forEach(each -> each.verify(file, engine, server));
    }

    /** Writes the reference's replies into the file. An expectation that still matches stays, with its wildcards. */
    void record() throws IOException {
        if (reference == null) {
            return;
        }
        List<String> lines = new ArrayList<>(Files.readAllLines(file));
        try (SharedServer<ServerProcess> server = new SharedServer<>(reference.start())) {
            for (TableCase each : cases) {
                Map<Step, String> replies = each.play(server.reset());
                int width = replies.keySet().stream()
                        .mapToInt(step -> step.source().length())
                        .filter(length -> length <= WIDEST_ALIGNED_REQUEST)
                        .max()
                        .orElse(1);
                replies.forEach((step, reply) -> {
                    String text = step.accepts(reply)
                            ? step.expectation().orElseThrow().text()
                            : reply;
                    String padding =
                            " ".repeat(Math.max(0, width - step.source().length()));
                    lines.set(step.line() - 1, step.source() + padding + " => " + text);
                });
            }
        }
        Files.write(file, lines);
    }
}
