package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;

/** What all parts of the bundle work with. */
record Context(SystemServer server, PersistenceSettings settings, DataFolder folder, Jobs jobs, InstantSource clock) {
    /** Runs the action as a step of its own while no command runs, for a thread that has no lock. */
    void underGate(Action action) throws IOException {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            exclusively(worker, action);
        }
    }

    static void exclusively(Worker worker, Action action) throws IOException {
        try {
            worker.exclusively(() -> {
                try {
                    action.run();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
