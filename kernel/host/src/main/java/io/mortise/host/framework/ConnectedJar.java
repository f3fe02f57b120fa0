package io.mortise.host.framework;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.connect.ConnectContent;
import org.osgi.framework.connect.ConnectModule;

/**
 * A bundle for which the host, rather than Felix, makes the class loader. OSGi calls this Connect. Felix still resolves
 * the bundle, starts it and keeps its services. Whoever has opened the jar closes it.
 */
final class ConnectedJar implements ConnectModule, ConnectContent {

    private final @Nullable JarFile jar;
    private final Map<String, String> headers;
    private final Supplier<ClassLoader> loader;

    /** Felix goes through this list for each component's descriptor. Classes are left out, as they may be thousands. */
    private final List<String> resources;

    /**
     * @param jar null for a bundle that has only headers
     * @param loader is asked again whenever Felix has resolved the bundle anew
     */
    ConnectedJar(@Nullable JarFile jar, Map<String, String> headers, Supplier<ClassLoader> loader) {
        this.jar = jar;
        this.headers = headers;
        this.loader = loader;
        this.resources = Stream.ofNullable(jar)
                .flatMap(JarFile::stream)
                .map(ZipEntry::getName)
                .filter(name -> !name.endsWith(".class"))
                .toList();
    }

    /** Returns the main headers of the jar's manifest. Their names ignore case. */
    static Map<String, String> headersOf(JarFile jar) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Manifest manifest = jar.getManifest();
        if (manifest != null) {
            manifest.getMainAttributes().forEach((name, value) -> headers.put(name.toString(), value.toString()));
        }
        return headers;
    }

    @Override
    public ConnectContent getContent() {
        return this;
    }

    @Override
    public Optional<Map<String, String>> getHeaders() {
        return Optional.of(headers);
    }

    @Override
    public Iterable<String> getEntries() {
        return resources;
    }

    @Override
    public Optional<ConnectEntry> getEntry(String path) {
        return Optional.ofNullable(jar)
                .flatMap(file -> Optional.ofNullable(file.getEntry(path)).map(entry -> new Entry(file, entry)));
    }

    @Override
    public Optional<ClassLoader> getClassLoader() {
        return Optional.of(loader.get());
    }

    @Override
    public void open() {}

    @Override
    public void close() {}

    private record Entry(JarFile jar, ZipEntry entry) implements ConnectEntry {

        @Override
        public String getName() {
            return entry.getName();
        }

        @Override
        public long getContentLength() {
            return entry.getSize();
        }

        @Override
        public long getLastModified() {
            return entry.getTime();
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return jar.getInputStream(entry);
        }
    }
}
