package io.mortise.replication;

import io.mortise.api.setting.Setting;
import io.mortise.persistence.api.Persistence;
import io.mortise.replication.service.Supervisor;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The server, the settings and the optional services that every class of this bundle uses. */
record ReplicationContext(
        SystemServer server,
        ReplicationSettings settings,
        Supplier<Optional<Persistence>> persistenceLookup,
        Supplier<Optional<Supervisor>> supervisors) {

    Optional<Persistence> persistence() {
        return persistenceLookup.get();
    }

    Optional<Supervisor> supervisor() {
        return supervisors.get();
    }

    boolean isSupervised() {
        return supervisor().isPresent();
    }

    void notifySupervisor() {
        supervisor().ifPresent(Supervisor::changed);
    }

    /** Whether the Java heap and every engine have room for more data. */
    boolean hasRoom() {
        return server.memory().oomError() == null
                && IntStream.range(0, server.databaseCount()).noneMatch(server.storage()::isFull);
    }

    /** Runs the action under the gate. The calling thread must hold no lock. */
    void underGate(Runnable action) {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            worker.exclusively(action);
        }
    }

    /** The value of another bundle's setting, or {@code ifAbsent} if that bundle is not installed. */
    String setting(String name, String ifAbsent) {
        Setting<?> setting = server.settings().find(name);
        return setting == null ? ifAbsent : setting.text();
    }

    /**
     * Opens a temporary file in the data folder. Where the system allows it, not even a crash leaves the file behind.
     */
    FileChannel openTemporaryFile() throws IOException {
        return FileChannel.open(
                server.settings().directory().resolve("temp-sync-" + ReplicationStream.newId() + ".rdb"),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Milliseconds on a clock that never jumps. */
    static long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    static long secondsSince(long time) {
        return TimeUnit.MILLISECONDS.toSeconds(now() - time);
    }

    static void join(Thread thread) {
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
