package io.mortise.persistence.api;

import io.mortise.api.Extension;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The RDB file and the AOF ("the files"), from which the server loads its data at start-up. It is an OSGi service. */
public interface Persistence {

    /** Whether the AOF is on or there are save rules, so that the files are written automatically. */
    boolean isEnabled();

    /** The files and folders in the data directory that start-up reads, whether or not they exist. */
    List<Path> paths(Path directory);

    /** Lets the opener decide whether this start-up loads the files. Call it in {@link Extension#start}. */
    void setDataOpener(DataOpener opener);

    /**
     * Tells the watcher whether loading the files would be the right way to recover from a crash. That is so when
     * persistence is enabled and has been in use since start-up, or has written a file since. The watcher is called
     * once the data is loaded, and soon after the answer changes. Call it in {@link Extension#start}.
     */
    void watch(Consumer<Boolean> watcher);

    /** How much of the data the files hold. Call it after the persistence bundle has stopped. */
    Coverage coverage();

    /** Connects replication. To receive {@link Replicator#loaded}, call it in {@link Extension#start}. */
    void setReplicator(Replicator replicator);

    /**
     * Rewrites the files, because all data was replaced without being journalled, as by a full sync. Needs the gate.
     */
    void dataReplaced();

    /**
     * Stops writing the files until {@link #dataReplaced()}, because the data is about to be replaced. Needs the gate.
     */
    void suspend();

    /** Whether writing is {@linkplain #suspend() suspended}. Safe on any thread. */
    boolean isSuspended();

    /**
     * Whether persistence is enabled, and the files still hold the data from before a replacement. Safe on any thread.
     */
    boolean holdsReplacedData();

    /** Whether the AOF is on but does not hold every write yet, as during its first rewrite. Safe on any thread. */
    boolean isAofIncomplete();

    /** Whether the AOF is synced to disk up to this journal position. Safe on any thread. */
    boolean hasSynced(long position);

    /**
     * Rechecks the clients that wait in {@code WAITAOF}, because a replica has reported progress. Safe on any thread.
     */
    void replicasAdvanced();

    /** What persistence needs from replication. */
    interface Replicator {

        /**
         * The replication ID and offset as one line of text, or null. At shutdown it is stored beside the files if they
         * hold exactly the data, so that the next start can continue with a partial sync.
         */
        @Nullable
        String bookmark();

        /**
         * Called with the gate held when the data is loaded, before any key has changed or expired.
         *
         * @param bookmark the bookmark from the last shutdown, or null unless the data is exactly as it was then
         */
        void loaded(@Nullable String bookmark);

        /** Counts the replicas whose AOF is synced up to this journal position. Safe on any thread. */
        int countSynced(long position);

        /** Asks the replicas to report their offsets. */
        void askReplicas();
    }

    /** Fills the databases at start-up. No lock is held, clients get {@code LOADING}, and no key expires. */
    @FunctionalInterface
    interface DataOpener {
        /** Always loads the files. It is the default. */
        DataOpener FROM_FILES = files -> {
            files.load();
            return Origin.FILES;
        };

        Origin open(FileLoader files) throws IOException;
    }

    /** Loads the RDB file or the AOF into the databases. */
    @FunctionalInterface
    interface FileLoader {
        void load() throws IOException;
    }

    /** Where a {@link DataOpener} took the data from. */
    enum Origin {
        /** From the RDB file or the AOF. */
        FILES,
        /** From an engine's reopened stores, which hold the same data as the files. */
        EQUAL_STORES,
        /** From reopened stores that are newer than the files. If persistence is enabled, it rewrites the files. */
        NEWER_STORES
    }

    /** How much of the data the files hold. */
    enum Coverage {
        /** Loading the files would give exactly the current data. */
        WHOLE,
        /** The files may lack some of the data. */
        PARTIAL,
        /** The data in memory is itself incomplete, because loading did not finish. */
        UNLOADED
    }
}
