package io.mortise.scripting.lua;

import com.badlogic.gdx.utils.SharedLibraryLoader;
import io.mortise.api.command.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import party.iroiro.luajava.lua51.Lua51;

/**
 * Loads Lua's native library from a private copy. A file can be loaded by only one class loader, while each embedded
 * server and each version of this bundle has its own; and luajava's copy has a path that other users can predict.
 */
final class NativeLibrary {

    private static final String NAME = "lua51";

    private NativeLibrary() {}

    /** Opens an interpreter, or throws an error that says why there can be none. */
    static synchronized Lua51 open() {
        try {
            if (!SharedLibraryLoader.isLoaded(NAME)) {
                load();
            }
            return new Lua51();
        } catch (IOException | LinkageError | RuntimeException e) {
            throw new CommandException("ERR scripting is unavailable: Lua's native library cannot be loaded: " + e);
        }
    }

    private static void load() throws IOException {
        SharedLibraryLoader loader = new SharedLibraryLoader();
        String file = loader.mapLibraryName(NAME);
        Path folder = Files.createTempDirectory("mortise-lua");
        Path copy = folder.resolve(file);
        try (InputStream library = NativeLibrary.class.getResourceAsStream("/" + file)) {
            if (library == null) {
                throw new IOException("there is no " + file + " for this platform");
            }
            Files.copy(library, copy);
            System.load(copy.toAbsolutePath().toString());
        } finally {
            boolean unused = copy.toFile().delete() && folder.toFile().delete(); // Windows keeps a loaded file.
        }
        loader.extractFile(file, null); // luajava insists that its own copy exists, though it is never loaded.
        SharedLibraryLoader.setLoaded(NAME);
    }
}
