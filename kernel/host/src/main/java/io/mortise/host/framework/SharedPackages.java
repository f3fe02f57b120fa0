package io.mortise.host.framework;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.osgi.framework.Constants;

/** Lists the packages on the class path that bundles may import, with the versions that their jars' manifests give. */
final class SharedPackages {

    private static final Set<String> SYMBOLIC_NAMES = Set.of("mortise-api", "mortise-spi", "slf4j.api");

    /** A program may have SLF4J 1.7, for example through Jedis. The bundles use nothing that 1.7 lacks. */
    private static final String ANY_SLF4J = "org.slf4j;version=2.0";

    /** Declarative Services logs through this package. It is in the host's jar, beside Felix. */
    private static final String OSGI_LOG = "org.osgi.service.log;version=1.5";

    private SharedPackages() {}

    /** Returns the packages in the form of an {@code Export-Package} header. */
    static String exports() throws IOException {
        StringJoiner exports = new StringJoiner(",").add(ANY_SLF4J).add(OSGI_LOG);
        for (URL manifest : manifests()) {
            try (InputStream content = manifest.openStream()) {
                Attributes headers = new Manifest(content).getMainAttributes();
                String name = headers.getValue(Constants.BUNDLE_SYMBOLICNAME);
                if (name != null && SYMBOLIC_NAMES.contains(name)) {
                    exports.add(headers.getValue(Constants.EXPORT_PACKAGE));
                }
            }
        }
        return exports.toString();
    }

    /** A shaded jar has lost the manifests of its parts, so {@code mortise-embedded} carries copies. */
    private static List<URL> manifests() throws IOException {
        List<URL> copies = Stream.of("mortise-api", "mortise-spi", "slf4j-api")
                .map(artifact -> EmbeddedBundles.FOLDER + "shared/" + artifact + "-jar/" + JarFile.MANIFEST_NAME)
                .map(SharedPackages.class::getResource)
                .filter(Objects::nonNull)
                .toList();
        return copies.isEmpty()
                ? Collections.list(SharedPackages.class.getClassLoader().getResources(JarFile.MANIFEST_NAME))
                : copies;
    }
}
