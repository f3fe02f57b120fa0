package io.mortise.host;

import io.mortise.host.launch.Launcher;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import org.jspecify.annotations.Nullable;

/**
 * Keeps Felix and the OSGi API off the class path, where they could clash with an embedding program's own versions.
 *
 * <p>The build unpacks both into a folder inside the host's jar, and only this loader looks there. This loader also
 * defines the package {@code io.mortise.host.framework}, so that the host's code links against that copy of Felix. All
 * other classes, such as the API and SLF4J, come from the class path and are shared with the program.
 */
final class FrameworkClassLoader extends ClassLoader {

    private static final String LIBRARY_FOLDER = "META-INF/mortise/framework/";
    private static final String HOST_PACKAGE = "io.mortise.host.framework.";

    static {
        registerAsParallelCapable();
    }

    /** All servers of a JVM share one loader, so Felix's classes are loaded once. */
    private static final FrameworkClassLoader INSTANCE = new FrameworkClassLoader();

    private FrameworkClassLoader() {
        super("mortise-framework", FrameworkClassLoader.class.getClassLoader());
    }

    static Launcher newLauncher() {
        try {
            return INSTANCE.loadClass(HOST_PACKAGE + "FelixLauncher")
                    .asSubclass(Launcher.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The jar of mortise-host is incomplete", e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(HOST_PACKAGE) && !name.startsWith("org.osgi.") && !name.startsWith("org.apache.felix.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : define(name);
        }
    }

    private Class<?> define(String name) throws ClassNotFoundException {
        String file = (name.startsWith(HOST_PACKAGE) ? "" : LIBRARY_FOLDER) + name.replace('.', '/') + ".class";
        try (InputStream content = getParent().getResourceAsStream(file)) {
            if (content == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = content.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    /** Felix's files come first. It reads {@code default.properties}, a name that the program may use too. */
    @Override
    public @Nullable URL getResource(String name) {
        URL own = getParent().getResource(LIBRARY_FOLDER + name);
        return own != null ? own : super.getResource(name);
    }
}
