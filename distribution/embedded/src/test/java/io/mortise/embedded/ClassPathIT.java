package io.mortise.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Node;

/** Checks what a dependency on {@code mortise-embedded} puts on a program's class path. */
class ClassPathIT {

    /** Selects the dependencies in a POM that Maven passes on to a program. */
    private static final String INHERITED = "/project/dependencies/dependency"
            + "[not(optional = 'true' or scope = 'test' or scope = 'provided')]/artifactId";

    private static final String PROGRAM = """
            import io.mortise.host.Mortise;
            import java.net.Socket;
            import java.util.Scanner;

            public class Example {
                public static void main(String[] arguments) throws Exception {
                    try (Mortise server = Mortise.builder().start();
                            Socket socket = new Socket("127.0.0.1", server.port())) {
                        socket.getOutputStream().write("ECHO hello\\r\\n".getBytes());
                        Scanner reply = new Scanner(socket.getInputStream());
                        reply.nextLine();
                        System.out.println(reply.nextLine());
                    }
                }
            }
            """;

    @Test
    void theOnlyLibraryIsSlf4j() throws Exception {
        assertThat(programsJars())
                .containsOnlyKeys("mortise-embedded", "mortise-host", "mortise-spi", "mortise-api", "slf4j-api");
    }

    @Test
    void noJarHoldsAnotherLibrarysFilesWhereAProgramWouldFindThem() throws Exception {
        for (String path : programsJars().values()) {
            try (JarFile jar = new JarFile(path)) {
                assertThat(jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName))
                        .as(path)
                        .allMatch(name -> name.matches("(io/mortise|org/slf4j|META-INF)/.*"))
                        .noneMatch(name -> name.startsWith("META-INF/services/"));
            }
        }
    }

    @Test
    void theServerIgnoresTheProgramsOwnOsgiAndFelix(@TempDir Path folder) throws Exception {
        Path own = folder.resolve("own");
        for (String file : new String[] {
            "org/osgi/framework/Bundle.class",
            "org/osgi/service/log/Logger.class",
            "org/apache/felix/framework/Felix.class",
            "default.properties"
        }) {
            Files.createDirectories(own.resolve(file).getParent());
            Files.writeString(own.resolve(file), "incompatible");
        }
        String classPath = own
                + File.pathSeparator
                + String.join(File.pathSeparator, programsJars().values());

        ExampleProgram.assertGreets(PROGRAM, classPath, folder);
    }

    /** Shading merges the jars, and keeps one manifest of its own. */
    @Test
    void theServerRunsFromAShadedJar(@TempDir Path folder) throws Exception {
        Path shaded = folder.resolve("shaded.jar");
        Set<String> written = new HashSet<>(Set.of(JarFile.MANIFEST_NAME));
        try (JarOutputStream output = new JarOutputStream(Files.newOutputStream(shaded), new Manifest())) {
            output.setLevel(Deflater.NO_COMPRESSION);
            for (String path : programsJars().values()) {
                try (JarFile jar = new JarFile(path)) {
                    for (JarEntry entry : Collections.list(jar.entries())) {
                        if (written.add(entry.getName())) {
                            output.putNextEntry(new JarEntry(entry.getName()));
                            jar.getInputStream(entry).transferTo(output);
                        }
                    }
                }
            }
        }

        ExampleProgram.assertGreets(PROGRAM, shaded.toString(), folder);
    }

    /** Returns the paths of the jars that a program gets, by their artifact's id. */
    private static Map<String, String> programsJars() throws Exception {
        Map<String, String> jars = new TreeMap<>(Map.of("mortise-embedded", jarOf("mortise-embedded")));
        addDependencies(Path.of("../../pom.xml"), jars);
        addDependencies(Path.of("pom.xml"), jars);
        return jars;
    }

    /** Follows the POMs, because Maven's own list for this module is mixed with the dependencies of its tests. */
    private static void addDependencies(Path pom, Map<String, String> jars) throws Exception {
        Document project =
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(pom.toFile());
        for (Node dependency :
                XPathFactory.newInstance().newXPath().evaluateExpression(INHERITED, project, XPathNodes.class)) {
            String artifact = dependency.getTextContent();
            jars.put(artifact, jarOf(artifact));
            if (artifact.startsWith("mortise-")) {
                addDependencies(Path.of("../../kernel", artifact.replace("mortise-", ""), "pom.xml"), jars);
            }
        }
    }

    private static String jarOf(String artifact) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(path -> new File(path).getName().matches(artifact + "-\\d.*\\.jar"))
                .findFirst()
                .orElseThrow();
    }
}
