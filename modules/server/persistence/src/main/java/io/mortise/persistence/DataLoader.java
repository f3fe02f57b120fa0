package io.mortise.persistence;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.AofReader;
import io.mortise.persistence.aof.CheckpointFolder;
import io.mortise.persistence.aof.DamageException;
import io.mortise.persistence.aof.Manifest;
import io.mortise.rdb.RdbException;
import io.mortise.rdb.RdbLoader;
import io.mortise.rdb.RdbReader;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads files into the server in batches, so that clients are answered in between. It changes no file. */
final class DataLoader {
    private static final Logger LOG = LoggerFactory.getLogger(DataLoader.class);
    private static final String MISSING_BUNDLE =
            ". If a bundle provided that command, put it back. It can be removed" + " after a BGREWRITEAOF";
    private static final long BYTES_PER_BATCH = 1 << 17;

    private final PersistenceContext context;
    private final Worker worker;
    private final LoadProgress progress;
    private final GrowthForecast forecast;
    private long bytesBefore;

    /** The worker must have the purpose {@code REPLAY}. */
    DataLoader(PersistenceContext context, Worker worker, LoadProgress progress) {
        this.context = context;
        this.worker = worker;
        this.progress = progress;
        this.forecast =
                new GrowthForecast(context.server().storage(), context.server().databaseCount());
    }

    void loadRdbFile(Set<RdbLoader.Option> options) throws IOException {
        Path rdbFile = context.folder().rdbFile;
        progress.begin(Files.size(rdbFile));
        loadRdb(rdbFile, options);
        context.folder().rdbOwnership.claim();
        LOG.info("Loaded {} in {} ms", rdbFile, progress.elapsedMillis());
    }

    /**
     * Loads the files of an AOF. Only the last non-empty file may be truncated. A base file that is followed by an
     * incremental file may not be, because it was synced completely.
     */
    AofTail loadAof(List<Path> files, @Nullable Manifest manifest) throws IOException {
        boolean startsWithBase = manifest != null && manifest.parts().get(0).isBase();
        long total = 0;
        int last = 0;
        for (int index = 0; index < files.size(); index++) {
            if (Files.notExists(files.get(index))) {
                throw new IOException(files.get(index) + " is missing, but the manifest lists it");
            }
            total += Files.size(files.get(index));
            last = Files.size(files.get(index)) > 0 || (index == 1 && startsWithBase) ? index : last;
        }
        progress.begin(total);
        CheckpointFolder checkpoints = context.folder().readCheckpoints(manifest);
        if (checkpoints != null) {
            PersistenceContext.exclusively(worker, () -> Checkpoints.restore(context.server(), checkpoints));
        }
        for (Path file : files.subList(0, last)) {
            loadPart(file, false);
        }
        AofTail ending = loadPart(files.get(last), true);
        LOG.info("Loaded the append-only file in {} ms", progress.elapsedMillis());
        return ending;
    }

    private AofTail loadPart(Path file, boolean mayBeTorn) throws IOException {
        long start = AofReader.hasPreamble(file) ? loadRdb(file, Set.of()) : 0;
        worker.run(List.of(Bytes.of("SELECT"), Bytes.of(0)));
        try (AofReader reader = new AofReader(file, start)) {
            for (long reached = -1; reached < reader.wholeUpTo(); advance(reader.wholeUpTo())) {
                reached = reader.wholeUpTo();
                PersistenceContext.exclusively(worker, () -> replayBatch(file, reader));
            }
            if (reader.isTorn()) {
                acceptTruncation(file, reader.wholeUpTo(), mayBeTorn);
            }
            bytesBefore += Files.size(file);
            return new AofTail(file, reader.wholeUpTo(), mayBeTorn ? reader.missingSeal() : new byte[0]);
        }
    }

    private void replayBatch(Path file, AofReader reader) throws IOException {
        long end = reader.wholeUpTo() + BYTES_PER_BATCH;
        List<List<Bytes>> commands = new ArrayList<>();
        LongStream.Builder blockStarts = LongStream.builder();
        for (List<List<Bytes>> block; reader.wholeUpTo() < end && (block = reader.next()) != null; ) {
            commands.addAll(block);
            block.forEach(command -> blockStarts.add(reader.blockStart()));
        }
        FirstError first = new FirstError();
        worker.runAll(commands, first);
        String error = first.error;
        if (error == null) {
            return;
        }
        if (error.startsWith("OOM ")) {
            throw new NoRoomException(error);
        }
        String reason = context.server().settings().forLog(error.replaceAll("\\p{C}", "?"));
        throw new DamageException(
                file,
                blockStarts.build().toArray()[first.succeeded],
                error.startsWith("ERR unknown command") ? reason + MISSING_BUNDLE : reason);
    }

    private void acceptTruncation(Path file, long offset, boolean mayBeTorn) throws IOException {
        String tear = "it ends within a command or transaction";
        if (!mayBeTorn) {
            throw new DamageException(file, offset, tear + ", but is not the last file");
        }
        if (!context.settings().loadTruncated.get()) {
            throw new DamageException(file, offset, tear + ", and aof-load-truncated is no");
        }
        LOG.warn(
                "{} is torn: {}. Dropping its last {} bytes, from offset {}",
                file,
                tear,
                Files.size(file) - offset,
                offset);
    }

    /** Returns the offset at which the RDB ends. */
    private long loadRdb(Path file, Set<RdbLoader.Option> options) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            RdbReader reader =
                    new RdbReader(channel, context.settings().checksum.get());
            RdbLoader loader = new RdbLoader(reader, worker, options);
            while (loader.loadBatch()) {
                advance(reader.offset());
            }
            progress.countKeys(loader.loadedKeys(), loader.expiredKeys());
            return reader.offset();
        } catch (RdbException e) {
            throw new DamageException(
                    file, e.offset(), context.server().settings().forLog(e.reason()));
        }
    }

    private void advance(long offset) throws IOException {
        if (context.server().isStopping()) {
            throw new IOException("The server is stopping");
        }
        if (context.server().memory().isHeapExhausted()) {
            throw new NoRoomException("the Java heap is full");
        }
        long loaded = bytesBefore + offset;
        progress.reach(loaded);
        if (forecast.isDue(loaded, progress.totalBytes())) {
            worker.exclusively(() -> forecast.update(loaded, progress.totalBytes()));
        }
    }

    /** The last non-empty file: the length of its valid part, and the seal to write before appending to it. */
    record AofTail(Path file, long size, byte[] seal) {}

    /** Accepts replies up to the first error, and keeps the start of its text. */
    private static final class FirstError implements Predicate<Bytes> {
        int succeeded;

        @Nullable
        String error;

        @Override
        public boolean test(Bytes reply) {
            if (!reply.isEmpty() && reply.at(0) == '-') {
                error = reply.slice(1, Math.min(reply.length() - 2, 200)).toString();
                return false;
            }
            succeeded++;
            return true;
        }
    }
}
