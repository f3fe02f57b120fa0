package io.mortise.host.framework;

import java.io.IOException;
import java.net.URL;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shows a bundle what it shares with the rest of the JVM: the JDK, the API, the SPI and SLF4J. It hides the rest of the
 * class path, which belongs to the program that embeds the server.
 */
final class SharedClassLoader extends ClassLoader {

    private static final List<String> SHARED = List.of("io.mortise.api.", "io.mortise.spi.", "org.slf4j.");

    static {
        registerAsParallelCapable();
    }

    static final SharedClassLoader INSTANCE = new SharedClassLoader();

    /** {@code ServiceLoader} walks up the parents to find the JDK's own providers, such as the random generators. */
    private SharedClassLoader() {
        super("mortise-shared", SharedClassLoader.class.getClassLoader());
    }

    /** Whether the class belongs to the API, the SPI or SLF4J. */
    static boolean isOnClassPath(String className) {
        for (String prefix : SHARED) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return (isOnClassPath(name) ? getParent() : getPlatformClassLoader()).loadClass(name);
    }

    @Override
    public @Nullable URL getResource(String name) {
        return getPlatformClassLoader().getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return getPlatformClassLoader().getResources(name);
    }
}
