package io.mortise.persistence;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.InstantSource;

/** The objects that all parts of this bundle share. */
record PersistenceContext(
        SystemServer server, PersistenceSettings settings, DataFolder folder, JobRunner jobs, InstantSource clock) {
    /** Runs the action with the gate held, as an atomic unit of its own. The caller must hold no lock. */
    void withGate(IoAction action) throws IOException {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            exclusively(worker, action);
        }
    }

    static void exclusively(Worker worker, IoAction action) throws IOException {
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
