package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.NamedState;
import io.mortise.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A clean shutdown's last step: keeps the stores of persistent engines, and then stamps them. */
final class Keeping {

    private static final Logger LOG = LoggerFactory.getLogger(Keeping.class);

    private Keeping() {}

    /**
     * Keeps the stores, unless the next start has to load the archive anyway. If one cannot be kept, it throws; the
     * others are stamped first if they hold the only copy of their data.
     *
     * @param saved whether the archive's files hold exactly the data
     */
    static void keep(SystemServer server, StoresFolder folder, List<Path> persistenceFiles, boolean saved)
            throws IOException {
        Storage storage = server.storage();
        Map<Boolean, List<Integer>> byPersistence = IntStream.range(0, server.databaseCount())
                .boxed()
                .collect(Collectors.partitioningBy(
                        database -> storage.engine(database).isPersistent()));
        List<Integer> persistent = requireNonNull(byPersistence.get(true));
        boolean othersHaveData =
                requireNonNull(byPersistence.get(false)).stream().anyMatch(database -> storage.size(database) > 0);
        // An append-only file cannot be loaded for some databases alone, since commands span them.
        if (persistent.isEmpty() || (saved && othersHaveData)) {
            return;
        }
        Map<Integer, Stamp.Kept> stores = new TreeMap<>();
        IOException failure = null;
        for (int database : persistent) {
            try {
                stores.put(database, keep(storage, folder, database));
            } catch (IOException e) {
                failure = new IOException("database " + database + ": " + e.getMessage(), e);
                if (saved) {
                    throw failure;
                }
            }
        }
        Stamp stamp = new Stamp(
                storage.seed(),
                saved,
                Stamp.fingerprint(persistenceFiles, saved),
                Stamp.fingerprint(Stamp.folders(folder.path, stores), saved),
                stores,
                server.state(NamedState.FUNCTION_LIBRARIES).all());
        folder.writeStamp(stamp.encode());
        if (failure != null) {
            throw failure;
        }
        LOG.info("Kept the stores in {} for the next start", folder.path);
    }

    private static Stamp.Kept keep(Storage storage, StoresFolder folder, int database) throws IOException {
        String name = storage.size(database) == 0
                ? ""
                : folder.path.relativize(storage.keep(database)).toString();
        return new Stamp.Kept(Layout.nameOf(storage.engine(database)), name);
    }
}
