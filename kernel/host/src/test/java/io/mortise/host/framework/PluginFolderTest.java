package io.mortise.host.framework;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.mortise.host.BundleJar;
import io.mortise.host.kernel.IdleKernel;
import io.mortise.host.sample.Sample;
import io.mortise.spi.Kernel;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceRegistration;
import org.slf4j.LoggerFactory;

class PluginFolderTest {

    private static final String SAMPLE_PACKAGE = Sample.class.getPackageName();

    private final Logger logger = (Logger) LoggerFactory.getLogger(PluginManager.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @TempDir
    Path folder;

    private FelixContainer container;
    private PluginFolder plugins;
    private long clock;

    @BeforeEach
    void start() throws Exception {
        log.start();
        logger.addAppender(log);
        container = FelixContainer.start(List.of());
        plugins = PluginFolder.load(folder, new PluginManager(container));
    }

    @AfterEach
    void stop() {
        container.close();
        logger.detachAppender(log);
    }

    @Test
    void aJarServesUntilItIsDeleted() throws Exception {
        drop("a.jar", sample("a", 1));
        assertThat(serving()).containsExactly("a 1");

        delete("a.jar");
        assertThat(serving()).isEmpty();
        assertThat(container.context().getBundles()).hasSize(1);
    }

    @Test
    void anEngineInUseIsNeitherReplacedNorUnloadedUntilItIsFree() throws Exception {
        ServiceRegistration<Kernel> user = container.context().registerService(Kernel.class, new IdleKernel(), null);
        assertRefused(sample("a", 2), "whose engine is in use");
        delete("a.jar");
        assertThat(serving()).containsExactly("a 1");

        user.unregister();
        settle();
        assertThat(serving()).isEmpty();
    }

    @Test
    void jarsThatAreThereAtTheStartServeAtOnce() throws Exception {
        write("a.jar", sample("a", 1));
        PluginFolder.load(folder, new PluginManager(container));
        assertThat(serving()).containsExactly("a 1");
    }

    @Test
    void aReplacementServesBeforeTheOldVersionStops() throws Exception {
        drop("a.jar", sample("a", 2));
        List<Integer> events = new ArrayList<>();
        container.context().addServiceListener(event -> events.add(event.getType()), "(objectClass=*.Supplier)");

        drop("a.jar", sample("a", 1));

        assertThat(events).containsExactly(ServiceEvent.REGISTERED, ServiceEvent.UNREGISTERING);
        assertThat(serving()).containsExactly("a 1");
    }

    @Test
    void aRebuildWithTheSameVersionReplacesTheOldOne() throws Exception {
        drop("a.jar", sample("a", 1));
        drop("a.jar", sample("a", 1, "Build", "second"));
        assertThat(container.context().getBundles())
                .extracting(bundle -> bundle.getHeaders().get("Build"))
                .containsExactlyInAnyOrder(null, "second");
    }

    @Test
    void aReplacementThatImportsItsOwnExportRunsItsOwnClasses() throws Exception {
        String[] headers = {
            "Export-Package", SAMPLE_PACKAGE, "Import-Package", SAMPLE_PACKAGE + ", org.osgi.*, io.mortise.api.*"
        };
        drop("a.jar", sample("a", 1, headers));
        List<String> published = new ArrayList<>();
        container.context().addServiceListener(event -> published.addAll(serving()), "(objectClass=*.Supplier)");

        drop("a.jar", sample("a", 2, headers));

        assertThat(published).startsWith("a 1", "a 2");
    }

    @Test
    void ofTwoFilesOfOneBundleTheHigherVersionServes() throws Exception {
        drop("a-2.jar", sample("a", 2));
        drop("a-1.jar", sample("a", 1));
        assertThat(refusals()).containsExactly("Refused plug-in a-1.jar: a-2.jar already provides a 2.0.0");

        drop("a-3.jar", sample("a", 3));
        assertThat(serving()).containsExactly("a 3");

        delete("a-3.jar");
        assertThat(serving()).containsExactly("a 2");
    }

    @Test
    void aReplacementOfTheSameSizeAndDateIsNoticed() throws Exception {
        Path jar = folder.resolve("a.jar");
        drop("a.jar", sample("a", 1));
        FileTime date = Files.getLastModifiedTime(jar);

        Files.setLastModifiedTime(Files.write(jar, sample("a", 2)), date);
        settle();

        assertThat(serving()).containsExactly("a 2");
    }

    @Test
    void aRenamedJarKeepsServing() throws Exception {
        drop("a.jar", sample("a", 1));
        Files.move(folder.resolve("a.jar"), folder.resolve("b.jar"));
        settle();
        assertThat(serving()).containsExactly("a 1");
        assertThat(refusals()).isEmpty();
    }

    @Test
    void aJarIsLeftAloneWhileItGrows() throws Exception {
        byte[] jar = sample("a", 1);
        for (int length : new int[] {0, 100, 200}) {
            write("a.jar", Arrays.copyOf(jar, length));
            plugins.scan();
        }
        drop("a.jar", jar);
        assertThat(refusals()).isEmpty();
        assertThat(serving()).containsExactly("a 1");
    }

    @Test
    void aHalfCopiedJarIsRefusedAndServesOnceComplete() throws Exception {
        byte[] jar = sample("a", 2);
        assertRefused(Arrays.copyOf(jar, jar.length / 2), "damaged or not fully copied");
        drop("a.jar", jar);
        assertThat(serving()).containsExactly("a 2");
    }

    @Test
    void aJarWithAChangedByteIsRefused() throws Exception {
        String damaged = new String(sample("a", 2), ISO_8859_1).replace("getMajor", "getMinor");
        assertRefused(damaged.getBytes(ISO_8859_1), "wrong checksum for io/mortise/host/sample/Sample.class");
    }

    @Test
    void aJarThatIsNoBundleIsRefused() throws Exception {
        assertRefused(sample("a", 2, "-removeheaders", "Bundle-*"), "no Bundle-SymbolicName");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Import-Package     | x.b, x.a, x.c;resolution:=optional, org.osgi.*  | it uses the packages x.a, x.b, which nothing
            Import-Package     | org.osgi.framework;version="[7.1,8)"            | it needs the package org.osgi.framework in version 7.1.0 or later, but below 8.0.0, and the server has 1.10.0
            Import-Package     | io.mortise.api.future, org.osgi.*               | another version of Mortise, which has the package io.mortise.api.future
            Require-Bundle     | library                                         | it needs the bundle library, which is not loaded
            Require-Capability | osgi.ee;filter:="(&(osgi.ee=JavaSE)(version=99))" | it was built for Java 99, and the server runs on Java
            Require-Capability | osgi.extender;filter:="(osgi.extender=osgi.cdi)" | the OSGi feature osgi.cdi, which the server does not have
            Bundle-NativeCode  | io/mortise/host/sample/Sample.class;osname=OS2  | no native code for this operating system
            """)
    void anUnresolvableJarIsRefusedInPlainWords(String header, String value, String cause) throws Exception {
        assertRefused(sample("a", 2, header, value), cause);
        assertThat(refusals()).singleElement().asString().doesNotContain("(", "osgi.wiring");
    }

    @Test
    void aJarWithADamagedLibraryIsRefused() throws Exception {
        assertRefused(sample("a", 2, "-includeresource", "lib/bad.jar;literal=text"), "lib/bad.jar: ");
        assertThat(unpackedLibraries()).isEmpty();
    }

    @Test
    void aJarWithLibrariesFollowsTheBundleThatItImportsFromAndLeavesNoFile(@TempDir Path sources) throws Exception {
        Path library = Files.write(sources.resolve("inner.jar"), BundleJar.of(IdleKernel.class, "inner", 1));
        String[] exports = {"Export-Package", "x.y", "-includeresource", "x/y/file;literal=text"};
        drop("b.jar", sample("b", 1, exports));
        drop(
                "a.jar",
                sample("a", 1, "-includeresource", "lib/=" + library, "Import-Package", "!org.jspecify.*, x.y, *"));
        assertThat(refusals()).isEmpty();
        assertThat(unpackedLibraries()).containsExactly("inner.jar");

        drop("b.jar", sample("b", 2, exports));
        assertThat(serving()).containsExactly("a 1", "b 2");

        URL resource = container.context().getBundle(2).getResource("io/mortise/host/kernel/IdleKernel.class");
        JarFile cached = ((JarURLConnection) resource.openConnection()).getJarFile();

        delete("a.jar");
        assertThat(unpackedLibraries()).isEmpty();
        assertThatIllegalStateException().isThrownBy(cached::size);
    }

    @Test
    void aJarThatThrowsAtItsStartIsRefused() throws Exception {
        assertRefused(sample("a", 2, "Failure", "out of order"), "out of order");
    }

    @Test
    void aJarServesWheneverTheBundleThatItNeedsIsThere() throws Exception {
        drop("a.jar", sample("a", 1, "Require-Bundle", "library"));
        assertThat(serving()).isEmpty();

        drop("library.jar", sample("library", 1));
        assertThat(serving()).containsExactly("a 1", "library 1");

        drop("library.jar", sample("library", 2));
        assertThat(serving()).containsExactly("a 1", "library 2");

        delete("library.jar");
        assertThat(serving()).isEmpty();

        drop("library.jar", sample("library", 3));
        assertThat(serving()).containsExactly("a 1", "library 3");
    }

    @Test
    void otherFilesAreIgnored() throws Exception {
        drop(".a.jar", sample("a", 1));
        drop("a.jar.part", sample("a", 1));
        assertThat(serving()).isEmpty();
        assertThat(refusals()).isEmpty();
    }

    @Test
    void theFolderMayBeDeletedAndMadeAgain() throws Exception {
        Files.delete(folder);
        settle();
        Files.createDirectory(folder);
        drop("a.jar", sample("a", 1));
        assertThat(serving()).containsExactly("a 1");
    }

    /** Checks that the jar is refused once, with its cause, and that the version before it keeps serving. */
    private void assertRefused(byte[] jar, String cause) throws Exception {
        drop("a.jar", sample("a", 1));
        drop("a.jar", jar);
        settle();
        assertThat(refusals()).singleElement().asString().contains("a.jar", cause);
        assertThat(serving()).containsExactly("a 1");
        assertThat(container.context().getBundles()).hasSize(2);
    }

    private static byte[] sample(String name, int version, String... headers) throws Exception {
        return BundleJar.of(Sample.class, name, version, headers);
    }

    private void drop(String name, byte[] jar) throws IOException {
        write(name, jar);
        settle();
    }

    private void write(String name, byte[] jar) throws IOException {
        clock += 1000;
        Files.setLastModifiedTime(Files.write(folder.resolve(name), jar), FileTime.fromMillis(clock));
    }

    private void delete(String name) throws IOException {
        Files.delete(folder.resolve(name));
        settle();
    }

    private void settle() {
        plugins.scan();
        plugins.scan();
    }

    private List<String> serving() {
        BundleContext context = container.context();
        return Arrays.stream(context.getBundles())
                .filter(bundle -> bundle.getBundleId() != 0 && bundle.getRegisteredServices() != null)
                .map(bundle -> (Supplier<?>) context.getService(bundle.getRegisteredServices()[0]))
                .map(sample -> sample.get().toString())
                .sorted()
                .toList();
    }

    private List<String> unpackedLibraries() throws IOException {
        try (Stream<Path> files = Files.walk(container.cache().path())) {
            return files.filter(file -> file.getParent().endsWith("lib"))
                    .map(file -> file.getFileName().toString())
                    .toList();
        }
    }

    private List<String> refusals() {
        return log.list.stream()
                .map(ILoggingEvent::getFormattedMessage)
                .filter(line -> line.startsWith("Refused"))
                .toList();
    }
}
