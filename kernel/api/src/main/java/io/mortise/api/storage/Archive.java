package io.mortise.api.storage;

import io.mortise.api.Extension;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The files from which a start loads the data, published as a service by the bundle that writes them. */
public interface Archive {

    /** Whether the settings have the files written without being asked. */
    boolean isOn();

    /** The files and folders that a start reads in the data folder, whether or not they exist. */
    List<Path> paths(Path directory);

    /** Leaves it to the opening whether the coming start loads the files. Call it in {@link Extension#start}. */
    void openBy(Opening opening);

    /** How the files stand to the data, once the bundle has stopped. */
    Coverage coverage();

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
