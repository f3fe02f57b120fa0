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
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Runs a server in the test's JVM, on a free port and with no files. In an instance field it gives each test a new
 * server; in a static field the tests of the class share one. With {@link #shared}, all test classes do. It needs {@code
 * io.mortise:mortise-embedded}.
 *
 * <pre>
 * &#64;RegisterExtension
 * final EmbeddedServer server = new EmbeddedServer().withBundleOf(Throttle.class);
 * </pre>
 */
public final class EmbeddedServer
        implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {

    /** The shared servers. They run until the JVM ends. */
    private static final Map<Options, Mortise> SHARED = new HashMap<>();

    private final List<Class<?>> bundles = new ArrayList<>();
    private List<String> arguments = List.of();
    private boolean shared;
    private @Nullable Mortise server;

    /** The id of the test or class whose end stops the server. */
    private String startedFor = "";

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

    /**
     * Uses one server for all test classes of the JVM that ask for the same arguments and bundles. That suits whatever
     * outlives a test class, such as Spring's cached application contexts. The server keeps its data between tests.
     *
     * <p>The server starts when its port is first needed, so it needs no {@code @RegisterExtension}. It is never stopped,
     * because other shutdown hooks may still use it, and ends when the test runner ends the JVM.
     */
    public EmbeddedServer shared() {
        shared = true;
        return this;
    }

    /** Returns the loopback port. */
    public int port() {
        if (shared) {
            return sharedServer().port();
        }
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

    @Override
    public void afterEach(ExtensionContext context) {
        stopFor(context);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        stopFor(context);
    }

    /** JUnit's store could do this, but before 5.13 it does not close an {@code AutoCloseable}. */
    private void stopFor(ExtensionContext context) {
        Mortise running = server;
        if (running != null && context.getUniqueId().equals(startedFor)) {
            server = null;
            running.close();
        }
    }

    private void startFor(ExtensionContext context) throws IOException, StartupException, URISyntaxException {
        if (server == null && !shared) {
            server = start();
            startedFor = context.getUniqueId();
        }
    }

    /** A server that a test has sent {@code SHUTDOWN} is replaced. */
    private Mortise sharedServer() {
        Options options = new Options(arguments, Set.copyOf(bundles));
        synchronized (SHARED) {
            Mortise running = SHARED.get(options);
            try {
                if (running == null || running.stopped().toCompletableFuture().isDone()) {
                    running = start();
                    SHARED.put(options, running);
                }
                return running;
            } catch (IOException | StartupException | URISyntaxException e) {
                throw new IllegalStateException("Cannot start the shared server: " + e.getMessage(), e);
            }
        }
    }

    private Mortise start() throws IOException, StartupException, URISyntaxException {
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
            return builder.start();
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

    private record Options(List<String> arguments, Set<Class<?>> bundles) {}
}
