package io.mortise.spi.storage;

import io.mortise.api.Extension;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files from which a start loads the data, published as a service by the bundle that writes them. */
public interface Archive {

    /** Whether the settings have the files written without being asked. */
    boolean isOn();

    /** The files and folders that a start reads in the data folder, whether or not they exist. */
    List<Path> paths(Path directory);

    /** Leaves it to the opening whether the coming start loads the files. Call it in {@link Extension#start}. */
    void openBy(Opening opening);

    /**
     * Has the watcher told, once the data is loaded and soon after each change, whether the files are on and have been
     * begun, so that a start after a crash would be right to load them. Call it in {@link Extension#start}.
     */
    void watch(Consumer<Boolean> watcher);

    /** How the files stand to the data, once the bundle has stopped. */
    Coverage coverage();

    /** Names who keeps copies of the data on other servers. To hear of the loading, call it in {@link Extension#start}. */
    void shareWith(Replicator replicator);

    /** Has the files written anew, since the data was replaced behind the journal's back. Needs the gate. */
    void replaced();

    /** Leaves the files as they are until {@link #replaced()}, since the data makes way for other data. Needs the gate. */
    void hold();

    /** Whether the files are {@linkplain #hold() held}. Safe from anywhere. */
    boolean isHeld();

    /** Whether the files are on, and a start would still load the data from before {@link #replaced()}. Safe from anywhere. */
    boolean holdsReplacedData();

    /** Whether the append-only file is on, and a start would not find every write in it yet. Safe from anywhere. */
    boolean isBehind();

    /** Whether a crash of the machine would keep the journal up to the position. Safe from anywhere. */
    boolean hasSynced(long position);

    /** Notes that more replicas may have synced their files. Safe from anywhere. */
    void replicasAdvanced();

    /** The archive's dealings with replication. */
    interface Replicator {

        /** One line of text to keep with files that hold exactly the data, asked for as the server stops; or null. */
        @Nullable
        String bookmark();

        /**
         * The data is loaded, and nothing has changed or expired yet. It is called under the gate.
         *
         * @param bookmark the one from the last stop, if the data is exactly as it was then
         */
        void loaded(@Nullable String bookmark);

        /** Counts the replicas that have synced the journal up to the position. Safe from anywhere. */
        int countSynced(long position);

        /** Asks the replicas how far they are. */
        void askReplicas();
    }

    /** Brings the data into the databases, while clients are kept out and nothing expires. No lock is held. */
    @FunctionalInterface
    interface Opening {
        /** The opening of a server that has no kept stores. */
        Opening BY_LOADING = loading -> {
            loading.load();
            return Origin.FILES;
        };

        Origin open(Loading loading) throws IOException;
    }

    /** Loads the files into the databases. */
    @FunctionalInterface
    interface Loading {
        void load() throws IOException;
    }

    /** Where an opening took the data from. */
    enum Origin {
        /** It was loaded. */
        FILES,
        /** From stores that hold exactly what the files do. */
        EQUAL_STORES,
        /** From stores that hold what the files lack, so those are to be written anew if they are on. */
        NEWER_STORES
    }

    /** How the files stand to the data. */
    enum Coverage {
        /** Loading them would give exactly the data. */
        WHOLE,
        /** They may lack some of it. */
        PARTIAL,
        /** The data itself is not whole, as loading did not finish. */
        UNLOADED
    }
}
