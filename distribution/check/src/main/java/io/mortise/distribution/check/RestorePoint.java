package io.mortise.distribution.check;

import io.mortise.api.bytes.Bytes;
import io.mortise.persistence.aof.AofReader;
import io.mortise.persistence.aof.DamageException;
import io.mortise.persistence.aof.Timestamp;
import io.mortise.rdb.RdbReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The place in an AOF up to which it is restored.
 *
 * @param files how many of its files are kept
 * @param lastSize how much of the last of those is kept
 */
record RestorePoint(int files, long lastSize) {

    /** After the last whole write. */
    static RestorePoint end(List<Path> files) throws IOException {
        return new Search(files, (block, time) -> false).run().end();
    }

    /** Before the last write, transaction or script that flushes a database. */
    static RestorePoint beforeLastFlush(List<Path> files) throws IOException {
        Search search = new Search(
                        files,
                        (block, time) -> block.stream()
                                .anyMatch(command -> command.get(0).is("FLUSHALL")
                                        || command.get(0).is("FLUSHDB")))
                .run();
        if (search.lastMatch == null) {
            throw new IOException(
                    "there is no FLUSHALL or FLUSHDB in " + files.get(0).resolveSibling(""));
        }
        return search.lastMatch;
    }

    /** After the writes of a second, given in Unix time. */
    static RestorePoint after(long second, List<Path> files) throws IOException {
        long began = timeOfBase(files.get(0));
        if (second < began) {
            throw new IOException("the files begin at " + Instant.ofEpochSecond(began) + ", which is later than that");
        }
        Search search = new Search(files, (block, time) -> time > second).run();
        if (search.firstWithoutTime != null) {
            throw new IOException(
                    search.firstWithoutTime + " has writes without a time; aof-timestamp-enabled was off");
        }
        return search.firstMatch != null ? search.firstMatch : search.end();
    }

    /** A base file of commands begins with its time, as Redis writes it. */
    private static long timeOfBase(Path file) throws IOException {
        if (!AofReader.hasPreamble(file)) {
            try (AofReader reader = new AofReader(file, 0)) {
                return reader.next() == null ? Timestamp.NONE : reader.timestamp();
            }
        }
        try (FileChannel channel = FileChannel.open(file)) {
            return Long.parseLong(new RdbReader(channel, false).readHeader().getOrDefault("ctime", "0"));
        }
    }

    /** Reads all files, checks them, and notes where the blocks start that match. */
    private static final class Search {
        private final List<Path> files;
        private final BiPredicate<List<List<Bytes>>, Long> matches;
        private long endOfLastFile;
        private @Nullable RestorePoint firstMatch;
        private @Nullable RestorePoint lastMatch;
        private @Nullable Path firstWithoutTime;

        Search(List<Path> files, BiPredicate<List<List<Bytes>>, Long> matches) {
            this.files = files;
            this.matches = matches;
        }

        Search run() throws IOException {
            for (int index = 0; index < files.size(); index++) {
                read(files.get(index), index + 1);
            }
            return this;
        }

        RestorePoint end() {
            return new RestorePoint(files.size(), endOfLastFile);
        }

        private void read(Path file, int number) throws IOException {
            long start = AofReader.hasPreamble(file)
                    ? CheckerSupport.checkRdb(file, new PrintWriter(Writer.nullWriter()))
                    : 0;
            try (AofReader reader = new AofReader(file, start)) {
                for (List<List<Bytes>> block = reader.next(); block != null; block = reader.next()) {
                    if (reader.timestamp() == Timestamp.NONE && firstMatch == null && firstWithoutTime == null) {
                        firstWithoutTime = file;
                    }
                    if (matches.test(block, reader.timestamp())) {
                        lastMatch = new RestorePoint(number, reader.blockStart());
                        firstMatch = firstMatch == null ? lastMatch : firstMatch;
                    }
                }
                if (reader.isTorn() && number < files.size()) {
                    throw new DamageException(
                            file, reader.wholeUpTo(), "it ends within a write, but is not the last file");
                }
                endOfLastFile = reader.wholeUpTo();
            }
        }
    }
}
