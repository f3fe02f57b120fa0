package io.mortise.host.framework;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.mortise.api.host.StartupException;
import io.mortise.spi.io.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarFile;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Constants;

/**
 * The bundles inside the jar of {@code mortise-embedded}. They are resources rather than Maven dependencies, so that
 * their libraries stay off the program's class path.
 *
 * <p>Their classes are loaded once for the JVM, and serve the frameworks of all its servers. So a second server finds
 * its code loaded and compiled. That is safe because no bundle keeps state in a static field.
 *
 * <p>The class loaders find each other without Felix, so each framework is spared the work of wiring the bundles. It
 * sees none of their requirements. The bundles that have nothing to start, such as Netty's, appear as a single bundle
 * that exports their packages to plug-ins.
 */
final class EmbeddedBundles {

    static final String FOLDER = "/META-INF/mortise/";

    static final EmbeddedBundles INSTANCE = new EmbeddedBundles();

    private static final String LIBRARIES = "mortise-libraries";
    private static final String COMPONENTS = "Service-Component";
    private static final List<String> REQUIREMENTS =
            List.of(Constants.IMPORT_PACKAGE, Constants.DYNAMICIMPORT_PACKAGE, Constants.REQUIRE_CAPABILITY);

    private @Nullable Map<String, ConnectedJar> byFileName;

    private EmbeddedBundles() {}

    /**
     * Returns the bundles, sorted by the names of their files.
     *
     * @param temporary a writable folder, in which no file is left
     */
    synchronized Map<String, ConnectedJar> open(Path temporary) throws StartupException {
        if (byFileName == null) {
            try (InputStream index = resource("bundles.list")) {
                Map<String, JarFile> jars = new TreeMap<>();
                for (String name :
                        new String(index.readAllBytes(), UTF_8).strip().split(",")) {
                    jars.put(name.substring(name.lastIndexOf('/') + 1), openCopy(name, temporary));
                }
                byFileName = Collections.unmodifiableMap(connect(jars));
            } catch (IOException e) {
                throw new StartupException("Cannot unpack the bundles: " + FileErrors.describe(e), e);
            }
        }
        return byFileName;
    }

    /** Only a file can be read as a jar. The copy is deleted as it is opened, and stays readable until the JVM ends. */
    private static JarFile openCopy(String name, Path temporary) throws IOException, StartupException {
        try (InputStream content = resource(name)) {
            Path copy = Files.createTempFile(temporary, "mortise-bundle-", ".jar");
            try (OutputStream file = Files.newOutputStream(copy)) {
                content.transferTo(file);
            } catch (IOException e) {
                Files.delete(copy);
                throw e;
            }
            return new JarFile(copy.toFile(), false, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE, Runtime.version());
        }
    }

    /** Gives each bundle a class loader, which also reads the bundle's fragments, such as Netty's native code. */
    private static Map<String, ConnectedJar> connect(Map<String, JarFile> jars) throws IOException {
        Map<String, ClassLoader> exporters = new ConcurrentHashMap<>();
        Map<String, EmbeddedBundleLoader> loaders = new HashMap<>();
        Map<String, ConnectedJar> bundles = new TreeMap<>();
        List<String> libraryExports = new ArrayList<>();
        for (Map.Entry<String, JarFile> jar : jars.entrySet()) {
            Map<String, String> headers = ConnectedJar.headersOf(jar.getValue());
            EmbeddedBundleLoader loader =
                    loaders.computeIfAbsent(hostOf(headers), host -> new EmbeddedBundleLoader(host, exporters));
            loader.add(jar.getValue());
            List<String> exports = PackageHeaders.clauses(headers.get(Constants.EXPORT_PACKAGE));
            exports.forEach(clause -> exporters.putIfAbsent(PackageHeaders.nameIn(clause), loader));
            if (headers.containsKey(COMPONENTS) || headers.containsKey(Constants.BUNDLE_ACTIVATOR)) {
                REQUIREMENTS.forEach(headers::remove);
                bundles.put(jar.getKey(), new ConnectedJar(jar.getValue(), headers, () -> loader));
            } else if (!headers.containsKey(Constants.FRAGMENT_HOST)) {
                libraryExports.addAll(exports);
            }
        }
        ClassLoader libraries = new EmbeddedBundleLoader(LIBRARIES, exporters);
        bundles.put(LIBRARIES, new ConnectedJar(null, libraryHeaders(libraryExports), () -> libraries));
        return bundles;
    }

    private static Map<String, String> libraryHeaders(List<String> exports) {
        return Map.of(
                Constants.BUNDLE_MANIFESTVERSION,
                "2",
                Constants.BUNDLE_SYMBOLICNAME,
                LIBRARIES,
                Constants.EXPORT_PACKAGE,
                String.join(",", exports));
    }

    /** The symbolic name of the bundle, or of its host if it is a fragment. */
    private static String hostOf(Map<String, String> headers) {
        return PackageHeaders.nameIn(requireNonNull(
                headers.getOrDefault(Constants.FRAGMENT_HOST, headers.get(Constants.BUNDLE_SYMBOLICNAME))));
    }

    private static InputStream resource(String name) throws StartupException {
        InputStream content = EmbeddedBundles.class.getResourceAsStream(FOLDER + name);
        if (content == null) {
            throw new StartupException("The class path lacks " + FOLDER + name + "; add io.mortise:mortise-embedded");
        }
        return content;
    }
}
