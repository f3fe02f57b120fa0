package io.mortise.host.framework;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;

/**
 * A plug-in that has the jars of its libraries in its folder {@code lib/}. They are unpacked, and loaded with the
 * plug-in by a {@link PluginClassLoader}. Their own manifests play no part, so a library need not be a bundle.
 */
final class PluginWithLibraries implements Closeable {

    private static final Pattern LIBRARY = Pattern.compile("lib/[^/\\\\]+\\.jar");

    private final Path folder;
    private final List<URL> classPath = new ArrayList<>();
    private final Set<String> libraryPackages = new HashSet<>();
    private final List<Closeable> opened = new CopyOnWriteArrayList<>();
    private volatile @Nullable Bundle bundle;

    /** The folder must not exist yet. It is deleted by {@link #close}. */
    PluginWithLibraries(Path folder) throws IOException {
        this.folder = Files.createDirectory(folder);
    }

    /** Whether the jar has libraries, and does not tell Felix to load them with {@code Bundle-ClassPath}. */
    static boolean appliesTo(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile(), false)) {
            return !librariesIn(jar).isEmpty() && !ConnectedJar.headersOf(jar).containsKey(Constants.BUNDLE_CLASSPATH);
        }
    }

    private static List<JarEntry> librariesIn(JarFile jar) {
        return jar.stream()
                .filter(entry -> LIBRARY.matcher(entry.getName()).matches())
                .toList();
    }

    /** Moves the file into this object's folder, and installs it. */
    Bundle install(Path file, String location, FelixContainer container) throws IOException, BundleException {
        Path own = Files.move(file, folder.resolve("plugin.jar"));
        classPath.add(own.toUri().toURL());
        JarFile jar = new JarFile(own.toFile(), false);
        opened.add(jar);
        Files.createDirectory(folder.resolve("lib"));
        for (JarEntry library : librariesIn(jar)) {
            unpack(jar, library);
        }
        Map<String, String> headers = ConnectedJar.headersOf(jar);
        headers.compute(Constants.IMPORT_PACKAGE, (name, imports) -> withoutLibraryPackages(imports));
        Bundle installed = container.install(location, new ConnectedJar(jar, headers, this::newClassLoader));
        bundle = installed;
        return installed;
    }

    private void unpack(JarFile jar, JarEntry library) throws IOException {
        Path file = folder.resolve(library.getName());
        try (InputStream content = jar.getInputStream(library)) {
            Files.copy(content, file);
        }
        try (ZipFile zip = new ZipFile(file.toFile())) {
            zip.stream()
                    .filter(entry -> entry.getName().endsWith(".class"))
                    .map(entry -> entry.getName().replace(".class", "").replace('/', '.'))
                    .filter(name -> !SharedClassLoader.isOnClassPath(name))
                    .forEach(name -> libraryPackages.add(PackageHeaders.packageOf(name)));
        } catch (ZipException e) {
            throw new ZipException(library.getName() + ": " + e.getMessage());
        }
        classPath.add(file.toUri().toURL());
    }

    /** bnd takes every package that the plug-in's code uses for an import, also one that a library brings. */
    private @Nullable String withoutLibraryPackages(@Nullable String imports) {
        String rest = PackageHeaders.clauses(imports).stream()
                .filter(clause -> !libraryPackages.contains(PackageHeaders.nameIn(clause)))
                .collect(joining(","));
        return rest.isEmpty() ? null : rest;
    }

    private ClassLoader newClassLoader() {
        PluginClassLoader loader = new PluginClassLoader(requireNonNull(bundle), classPath.toArray(URL[]::new));
        opened.add(loader);
        return loader;
    }

    /** Closes and deletes the jars. The bundle must have been uninstalled, or its framework stopped. */
    @Override
    public void close() throws IOException {
        for (Closeable resource : opened) {
            resource.close();
        }
        for (URL jar : classPath) {
            closeCached("jar:" + jar + "!/");
            closeCached("jar:" + jar + "!/#runtime");
        }
        CacheFolder.delete(folder);
    }

    /**
     * Once a library has opened a resource by its URL, the JDK keeps that jar open in a cache for the whole JVM. It keeps
     * a second one for the multi-release view.
     */
    private static void closeCached(String url) throws IOException {
        ((JarURLConnection) URI.create(url).toURL().openConnection())
                .getJarFile()
                .close();
    }
}
