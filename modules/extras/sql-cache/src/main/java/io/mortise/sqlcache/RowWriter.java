package io.mortise.sqlcache;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the pending rows to the table on a thread of its own. A key stops being pending only after the table has committed
 * its row, so a crash at any moment means at worst that a row is written twice.
 */
final class RowWriter implements AutoCloseable {

    private static final Logger LOG = LoggerFactory.getLogger(RowWriter.class);
    private static final int ROWS_PER_TRANSACTION = 500;
    private static final long IDLE_MILLIS = 50;
    private static final long RETRY_MILLIS = 1000;

    private final Server server;
    private final SqlTable table;
    private final PendingRows pending;
    private final LongSupplier millisToLive;
    private final Lock writing;
    private final Thread thread = new Thread(this::run, "sql-cache-writer");
    private volatile boolean closed;

    /** The versions of the plug-in share the lock, so that an old version's rows cannot overwrite a new one's. */
    RowWriter(Server server, SqlTable table, PendingRows pending, LongSupplier millisToLive, Lock writing) {
        this.server = server;
        this.table = table;
        this.pending = pending;
        this.millisToLive = millisToLive;
        this.writing = writing;
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    /** Returns at once. A transaction that is under way still holds the lock until it ends. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }

    private void run() {
        try {
            while (!closed) {
                Thread.sleep(writeSome());
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns how many milliseconds to wait before the next round. */
    private long writeSome() throws InterruptedException {
        if (pending.size() == 0) {
            return IDLE_MILLIS;
        }
        try {
            // Timers wait on a replica and during loading, when a key may hold a value that has long been replaced.
            server.schedule(0, Row.DATABASE, List.of(), call -> {}).get();
            return writeOldest();
        } catch (ExecutionException | IllegalStateException refused) {
            return RETRY_MILLIS; // The server takes no writes just now. The rows stay pending.
        }
    }

    private long writeOldest() throws InterruptedException, ExecutionException {
        Map<Bytes, Row> rows;
        Map<Bytes, Row> written;
        writing.lockInterruptibly();
        try {
            rows = closed ? Map.of() : pending.oldest(ROWS_PER_TRANSACTION);
            written = write(rows);
        } finally {
            writing.unlock();
        }
        List<CompletableFuture<Void>> marks = new ArrayList<>();
        written.forEach((name, row) -> marks.add(markWritten(name, row)));
        for (CompletableFuture<Void> mark : marks) {
            mark.get();
        }
        return written.isEmpty() ? RETRY_MILLIS : 0;
    }

    /** Returns the rows that the table has taken. A row that it refuses is tried again later, and holds up no other. */
    private Map<Bytes, Row> write(Map<Bytes, Row> rows) {
        try {
            if (!rows.isEmpty()) {
                table.write(rows);
            }
            return rows;
        } catch (SQLException e) {
            if (rows.size() == 1 || !concernsOneRow(e)) {
                LOG.warn("{} rows stay pending, because the table cannot be written: {}", rows.size(), e.toString());
                rows.keySet().forEach(pending::putLast);
                return Map.of();
            }
            Map<Bytes, Row> written = new HashMap<>();
            rows.forEach((name, row) -> written.putAll(write(Map.of(name, row))));
            return written;
        }
    }

    /** The SQL standard's classes for bad data and for a broken constraint. */
    private static boolean concernsOneRow(SQLException e) {
        return String.valueOf(e.getSQLState()).matches("2[23].*");
    }

    /** A key that has changed meanwhile stays pending. */
    private CompletableFuture<Void> markWritten(Bytes name, Row written) {
        return server.schedule(0, Row.DATABASE, List.of(name), call -> {
            boolean isRow = Row.TYPE.name().equals(call.keyspace().typeName(call.key(1)));
            if (isRow && written.equals(Row.read(call.keyspace().map(call.key(1), Row.TYPE)))) {
                new Row(written.value(), false).store(call, millisToLive.getAsLong());
            }
        });
    }
}
