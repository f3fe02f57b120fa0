package io.mortise.scripting.lua;

import com.badlogic.gdx.utils.SharedLibraryLoader;
import io.mortise.api.command.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.atomic.AtomicReference;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import party.iroiro.luajava.lua51.Lua51;
import party.iroiro.luajava.lua51.Lua51Natives;

/**
 * Loads Lua's native library from a copy in the bundle's cache folder. A file can be loaded by only one class loader, while each embedded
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
        } catch (IOException | ReflectiveOperationException | LinkageError | RuntimeException e) {
            throw new CommandException("ERR scripting is unavailable: Lua's native library cannot be loaded: " + e);
        }
    }

    private static void load() throws IOException, ReflectiveOperationException {
        String file = new SharedLibraryLoader().mapLibraryName(NAME);
        // In mortise-embedded, this class serves all servers of the JVM, and belongs to no one framework.
        Bundle bundle = FrameworkUtil.getBundle(NativeLibrary.class);
        Path copy = bundle == null
                ? Files.createTempDirectory("mortise-lua-").resolve(file)
                : bundle.getDataFile(file).toPath().toAbsolutePath();
        try (InputStream library = NativeLibrary.class.getResourceAsStream("/" + file)) {
            if (library == null) {
                throw new IOException("there is no " + file + " for this platform");
            }
            Files.copy(library, copy, StandardCopyOption.REPLACE_EXISTING);
        }
        System.load(copy.toString());
        if (bundle == null && copy.toFile().delete()) {
            Files.delete(copy.getParent());
        }
        bind(copy);
        SharedLibraryLoader.setLoaded(NAME);
    }

    /** Does what luajava does after loading. Left to itself it insists on a copy in the JVM's temporary folder. */
    @SuppressWarnings("unchecked")
    private static void bind(Path copy) throws IOException, ReflectiveOperationException {
        Method initBindings = Lua51Natives.class.getDeclaredMethod("initBindings");
        initBindings.setAccessible(true);
        if (!initBindings.invoke(null).equals(0)) {
            throw new IOException("its Java bindings failed");
        }
        Field loaded = Lua51Natives.class.getDeclaredField("loaded");
        loaded.setAccessible(true);
        ((AtomicReference<String>) loaded.get(null)).set(copy.toString());
    }
}
