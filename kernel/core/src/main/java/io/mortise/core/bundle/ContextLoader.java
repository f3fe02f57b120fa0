package io.mortise.core.bundle;

import io.mortise.spi.Kernel;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleReference;

/**
 * Makes a plug-in's class loader the thread's context class loader while the plug-in's code runs. That is where {@code
 * ServiceLoader} and many libraries look for classes and resources.
 *
 * <pre>{@code
 * try (ContextLoader unused = ContextLoader.enter(ContextLoader.of(callback))) {
 *     callback.run();
 * }
 * }</pre>
 *
 * <p>Shipped bundles need no such loader. For them both methods return null, which {@code try} accepts.
 */
public final class ContextLoader implements AutoCloseable {

    private final @Nullable ClassLoader previous = Thread.currentThread().getContextClassLoader();

    private ContextLoader() {}

    /** The class loader of the plug-in that the callback comes from, or null if it comes from no plug-in. */
    @SuppressWarnings("ReferenceEquality")
    public static @Nullable ClassLoader of(Object callback) {
        ClassLoader loader = callback.getClass().getClassLoader();
        // A kernel that runs without OSGi shares its loader with all callbacks, and may lack the OSGi API.
        boolean isPlugin = loader != ContextLoader.class.getClassLoader()
                && loader instanceof BundleReference origin
                && origin.getBundle().getLocation().startsWith(Kernel.PLUGIN_LOCATION);
        return isPlugin ? loader : null;
    }

    /** Sets the current thread's context class loader, until the result is closed. */
    public static @Nullable ContextLoader enter(@Nullable ClassLoader loader) {
        if (loader == null) {
            return null;
        }
        ContextLoader entered = new ContextLoader();
        Thread.currentThread().setContextClassLoader(loader);
        return entered;
    }

    @Override
    public void close() {
        Thread.currentThread().setContextClassLoader(previous);
    }
}
