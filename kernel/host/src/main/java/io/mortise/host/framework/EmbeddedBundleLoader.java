package io.mortise.host.framework;

import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;

/**
 * Loads one of the {@link EmbeddedBundles}, for all servers of the JVM. A class comes from the bundle's own jars, or
 * else from the bundle that exports its package. Each package has only one such bundle, so no resolver is needed.
 */
final class EmbeddedBundleLoader extends ClassLoader {

    static {
        registerAsParallelCapable();
    }

    private final List<JarFile> jars = new CopyOnWriteArrayList<>();
    private final Map<String, ClassLoader> exporters;

    EmbeddedBundleLoader(String name, Map<String, ClassLoader> exporters) {
        super(name, SharedClassLoader.INSTANCE);
        this.exporters = exporters;
    }

    /** Adds the jar of the bundle, or of one of its fragments. */
    void add(JarFile jar) {
        jars.add(jar);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("java.") || SharedClassLoader.isOnClassPath(name)) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        String file = name.replace('.', '/') + ".class";
        for (JarFile jar : jars) {
            JarEntry entry = jar.getJarEntry(file);
            if (entry != null) {
                return define(name, jar, entry);
            }
        }
        ClassLoader exporter = exporters.get(PackageHeaders.packageOf(name));
        if (exporter != null && exporter != this) {
            return exporter.loadClass(name);
        }
        return (name.startsWith("org.osgi.") ? Bundle.class.getClassLoader() : getParent()).loadClass(name);
    }

    private Class<?> define(String name, JarFile jar, JarEntry entry) throws ClassNotFoundException {
        try (InputStream content = jar.getInputStream(entry)) {
            byte[] bytes = content.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    protected @Nullable URL findResource(String name) {
        Enumeration<URL> all = findResources(name);
        return all.hasMoreElements() ? all.nextElement() : null;
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        List<URL> urls = new ArrayList<>();
        for (JarFile jar : jars) {
            JarEntry entry = jar.getJarEntry(name);
            if (entry != null) {
                urls.add(urlOf(jar, entry));
            }
        }
        return Collections.enumeration(urls);
    }

    /** The jar's file is deleted, so a {@code jar:} URL could not be opened. */
    private URL urlOf(JarFile jar, JarEntry entry) {
        URLStreamHandler handler = new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) {
                return new URLConnection(url) {
                    @Override
                    public void connect() {}

                    @Override
                    public InputStream getInputStream() throws IOException {
                        return jar.getInputStream(entry);
                    }
                };
            }
        };
        try {
            return new URL("mortise", "", -1, "/" + getName() + "/" + entry.getName(), handler);
        } catch (MalformedURLException e) {
            throw new IllegalStateException(e);
        }
    }
}
