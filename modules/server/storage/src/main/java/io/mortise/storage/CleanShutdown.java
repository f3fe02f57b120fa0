package io.mortise.storage;

import static java.util.Objects.requireNonNull;

import io.mortise.spi.SystemServer;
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

/**
 * The last step of a clean shutdown: closes the stores of persistent engines for reuse, and writes the
 * {@link ShutdownStamp}.
 */
final class CleanShutdown {

    private static final Logger LOG = LoggerFactory.getLogger(CleanShutdown.class);

    private CleanShutdown() {}

    /**
     * Keeps the stores, unless the next start has to load the RDB file or the AOF anyway. If a store cannot be kept,
     * this throws. Before that it writes the stamp for the other stores, if they hold the only copy of their data.
     *
     * @param saved whether the RDB file or the AOF holds exactly the data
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
        // An AOF cannot be loaded for some databases alone, since commands span them.
        if (persistent.isEmpty() || (saved && othersHaveData)) {
            return;
        }
        Map<Integer, ShutdownStamp.KeptStore> stores = new TreeMap<>();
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
        ShutdownStamp stamp = new ShutdownStamp(
                storage.seed(),
                saved,
                ShutdownStamp.fingerprint(persistenceFiles, saved),
                ShutdownStamp.fingerprint(ShutdownStamp.folders(folder.path, stores), saved),
                stores,
                server.states());
        folder.writeStamp(stamp.encode());
        if (failure != null) {
            throw failure;
        }
        LOG.info("Kept the stores in {} for the next start", folder.path);
    }

    private static ShutdownStamp.KeptStore keep(Storage storage, StoresFolder folder, int database) throws IOException {
        String name = storage.size(database) == 0
                ? ""
                : folder.path.relativize(storage.keep(database)).toString();
        return new ShutdownStamp.KeptStore(EngineSettings.nameOf(storage.engine(database)), name);
    }
}
