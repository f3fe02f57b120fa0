package io.mortise.distribution.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.FileResource;
import aQute.bnd.osgi.Jar;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.host.libraryplugin.LibraryProbe;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;

/** Tests a plug-in that has the jars of H2, SLF4J and a multi-release library in its folder {@code lib/}. */
class PluginLibrariesIT {

    @TempDir
    static Path folder;

    private static ServerProcess server;
    private static RespClient client;

    @BeforeAll
    static void start() throws Exception {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        writePlugin(plugins.resolve("library.jar"), 1, true);
        server = Servers.startMortise(
                Engine.HEAP, Map.of("MORTISE_PLUGINS", plugins.toString()), "--enable-module-command", "local");
        client = server.connect();
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    @Test
    void theJdbcDriverWorksAlsoAfterAnUpgradeWhichRemovesTheOldOne() throws Exception {
        assertThat(ask("SQL", "SELECT 6 * 7")).isEqualTo("42");

        client.require("MODULE", "LOAD", writePlugin(folder.resolve("second.jar"), 2, true));

        assertThat(ask("SQL", "SELECT 6 * 8")).isEqualTo("48");
        awaitLog("A driver has been removed");
    }

    @Test
    void aLibraryLogsToTheServersLogThoughThePluginHasItsOwnSlf4j() {
        assertThat(ask("SQL", "SELECT * FROM absent_table")).contains("Exception");

        awaitLog("ABSENT_TABLE");
    }

    @Test
    void serviceLoaderFindsALibrarysProviderInEveryCallback() {
        client.require("CONFIG", "SET", "library-level", 1);
        client.require("SET", "key", "value");
        client.require("INFO");

        assertThat(ask("CALLBACKS", "")).isEqualTo("constructor guard handler listener report setting start");
    }

    @Test
    void serviceLoaderStillFindsTheJdksProviders() {
        assertThat(ask("RANDOM", "L64X128MixRandom")).isEqualTo("L64X128MixRandom");
    }

    @Test
    void aMultiReleaseJarServesItsNewestFittingVersionUnderAnOrdinaryUrl() {
        assertThat(ask("RESOURCE", "release.txt")).isEqualTo("META-INF/versions/17/");
    }

    @Test
    void thePluginSeesTheJdkAndItsImportsButNotTheServersLibraries() {
        assertThat(ask("CLASS", "javax.naming.Context")).isEqualTo("Context");
        assertThat(ask("IMPORT", "")).isEqualTo("nil");
        assertThat(ask("CLASS", "io.netty.buffer.ByteBuf")).isEqualTo("ClassNotFoundException");
        assertThat(ask("CLASS", "ch.qos.logback.core.Context")).isEqualTo("ClassNotFoundException");
    }

    @Test
    void withoutItsLibrariesThePluginIsRefusedInPlainWords() throws Exception {
        String refusal = client.call("MODULE", "LOAD", writePlugin(folder.resolve("bare.jar"), 3, false))
                .text();

        assertThat(refusal)
                .contains("it uses the package org.h2, which nothing in the server provides", "lib/")
                .doesNotContain("osgi");
    }

    private static String ask(String question, String argument) {
        return client.require("LIBRARY." + question, argument).text();
    }

    private static void awaitLog(String text) {
        Await.until(
                "the log says: " + text,
                Duration.ofSeconds(30),
                () -> server.log().contains(text));
    }

    /** As in a Maven build, bnd sees the libraries on its class path, and takes their packages for imports. */
    private static String writePlugin(Path file, int version, boolean withLibraries) throws Exception {
        try (Builder bnd = new Builder()) {
            bnd.addClasspath(jarOf(LibraryProbe.class));
            bnd.addClasspath(jarOf(org.h2.Driver.class));
            bnd.setBundleSymbolicName("library");
            bnd.setBundleVersion(Integer.toString(version));
            bnd.setPrivatePackage(LibraryProbe.class.getPackageName());
            bnd.setImportPackage("!org.jspecify.*, *");
            Jar jar = bnd.build();
            if (withLibraries) {
                jar.putResource("lib/h2.jar", new FileResource(jarOf(org.h2.Driver.class)));
                jar.putResource("lib/slf4j-api.jar", new FileResource(jarOf(Logger.class)));
                jar.putResource("lib/multi-release.jar", new FileResource(multiReleaseJar()));
            }
            jar.write(file.toFile());
        }
        return file.toString();
    }

    /** Each version of {@code release.txt} holds the name of its folder. */
    private static Path multiReleaseJar() throws Exception {
        Path file = folder.resolve("multi-release.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.MULTI_RELEASE, "true");
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file), manifest)) {
            for (String prefix : new String[] {"", "META-INF/versions/17/", "META-INF/versions/99/"}) {
                jar.putNextEntry(new ZipEntry(prefix + "release.txt"));
                jar.write(prefix.getBytes(UTF_8));
            }
        }
        return file;
    }

    private static File jarOf(Class<?> member) throws URISyntaxException {
        return new File(
                member.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
