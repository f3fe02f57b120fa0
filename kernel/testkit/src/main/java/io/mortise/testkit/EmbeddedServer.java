package io.mortise.testkit;

import static java.util.Objects.requireNonNull;

import io.mortise.api.host.StartupException;
import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs a server in the test's JVM, on a free port and with no files. In an instance field it gives each test a new
 * server; in a static field the tests of the class share one. It needs {@code io.mortise:mortise-embedded}.
 *
 * <pre>
 * &#64;RegisterExtension
 * final EmbeddedServer server = new EmbeddedServer().withBundleOf(Throttle.class);
 * </pre>
 */
public final class EmbeddedServer implements BeforeAllCallback, BeforeEachCallback {

    private final List<Class<?>> bundles = new ArrayList<>();
    private List<String> arguments = List.of();
    private @Nullable Mortise server;

    /** Gives the server flags, as {@code redis-server} takes them. */
    public EmbeddedServer withArguments(String... words) {
        arguments = List.of(words);
        return this;
    }

    /** Loads the bundle that holds the class: a jar, or a folder of classes in which bnd has written the manifest. */
    public EmbeddedServer withBundleOf(Class<?> member) {
        bundles.add(member);
        return this;
    }

    /** Returns the loopback port. */
    public int port() {
        return requireNonNull(server, "The server runs only during tests, in a field with @RegisterExtension")
                .port();
    }

    /** Opens a connection, which the caller closes. */
    public RespClient connect() {
        return RespClient.connect(port());
    }

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        startFor(context);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        startFor(context);
    }

    private void startFor(ExtensionContext context) throws IOException, StartupException, URISyntaxException {
        if (server != null) {
            return;
        }
        Mortise.Builder builder = Mortise.builder().arguments(arguments);
        List<Path> jars = new ArrayList<>();
        try {
            for (Class<?> member : bundles) {
                Path origin = Path.of(member.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI());
                builder.plugin(Files.isDirectory(origin) ? pack(origin, jars) : origin);
            }
            Mortise started = builder.start();
            server = started;
            context.getStore(ExtensionContext.Namespace.GLOBAL).put(this, (AutoCloseable) () -> {
                server = null;
                started.close();
            });
        } finally {
            for (Path jar : jars) {
                Files.delete(jar);
            }
        }
    }

    /** Makes a temporary jar of the folder, and adds it to the list. */
    private static Path pack(Path classes, List<Path> jars) throws IOException {
        Path jar = Files.createTempFile("mortise-bundle-", ".jar");
        jars.add(jar);
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar));
                Stream<Path> files = Files.walk(classes)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                zip.putNextEntry(
                        new ZipEntry(classes.relativize(file).toString().replace(File.separatorChar, '/')));
                Files.copy(file, zip);
            }
        }
        return jar;
    }
}
