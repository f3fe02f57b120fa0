package io.mortise.archetype;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows {@code docs/plugins.md} as a new author would, in a folder outside the checkout. */
class ArchetypeIT {

    private static final String JDBC_DRIVER = """
            <dependency>
              <groupId>com.h2database</groupId>
              <artifactId>h2</artifactId>
              <version>2.3.232</version>
              <scope>runtime</scope>
            </dependency>
            """;

    @TempDir
    Path folder;

    @Test
    void theGuideLeadsFromTheArchetypeToADeployedPluginWithLibraries() throws Exception {
        Path project = folder.resolve("greeter");
        try (NestedMaven maven = new NestedMaven(folder.resolve("repository"))) {
            List<String> generate = List.of(guidesBlock("sh", ":generate").split("[\\s\\\\]+"));
            maven.run(folder, generate.subList(1, generate.size()));
            assertThat(Files.readAllLines(project.resolve("pom.xml"))).hasSizeLessThanOrEqualTo(15);

            addTheGuidesExamplesAndLibraries(project);
            String output = maven.run(project, List.of("-B", "package", "-DargLine=-XX:TieredStopAtLevel=1"));
            assertThat(output)
                    .contains("GreeterTest", "ThrottleTest", "Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
        }

        Path jar = project.resolve("target/greeter-1.0.0.jar");
        assertThat(librariesIn(jar))
                .containsExactlyInAnyOrder(
                        "org.apache.commons.commons-text", "org.apache.commons.commons-lang3", "com.h2database.h2");
        assertServesOnceDroppedIn(jar);
    }

    private static void addTheGuidesExamplesAndLibraries(Path project) throws IOException {
        Path pom = project.resolve("pom.xml");
        String libraries = guidesBlock("xml", "<dependency>") + JDBC_DRIVER;
        Files.writeString(pom, Files.readString(pom).replace("</dependencies>", libraries + "</dependencies>"));
        write(project, "main", "greeter/Titles", Files.readString(Path.of("src/test/resources/Titles.java.txt")));
        write(project, "main", "throttle/Throttle", guidesBlock("java", "class Throttle "));
        write(project, "test", "throttle/ThrottleTest", guidesBlock("java", "class ThrottleTest "));
    }

    private void assertServesOnceDroppedIn(Path jar) throws IOException {
        Path plugins = Files.createDirectory(folder.resolve("plugins"));
        String launcher = TestOptions.home().resolve("bin/mortise-server").toString();
        Map<String, String> environment =
                Map.of("MORTISE_PLUGINS", plugins.toString(), "JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        try (ServerProcess server = ServerProcess.start(List.of(launcher), environment);
                RespClient client = server.connect()) {
            Files.copy(jar, plugins.resolve(jar.getFileName()));
            Await.until("it loads", Duration.ofMinutes(1), () -> server.log().contains("Loaded plug-in"));

            assertThat(client.call("GREET", "visits", "Ada").text()).isEqualTo("Hello, Ada! This is visit 1.");
            assertThat(client.call("TITLE", "a GOOD day").text()).isEqualTo("A Good Day");
            assertThat(client.call("CL.THROTTLE", "user", 15, 30, 60)).hasToString("[:0, :16, :15, :-1, :2]");
            assertThat(server.log()).contains("Connected to H2");
        }
    }

    /** Returns the names of the jars in {@code lib/}, without their versions. */
    private static List<String> librariesIn(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".jar"))
                    .map(name -> name.replaceFirst("^lib/(.*)-[\\d.]+jar$", "$1"))
                    .toList();
        }
    }

    private static void write(Path project, String kind, String name, String source) throws IOException {
        Path file = project.resolve("src/" + kind + "/java/com/example/" + name + ".java");
        Files.createDirectories(file.getParent());
        Files.writeString(file, source);
    }

    /** Returns the guide's first code block in that language that contains the text. */
    private static String guidesBlock(String language, String text) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(Files.readString(Path.of("../../docs/plugins.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .findFirst()
                .orElseThrow();
    }
}
