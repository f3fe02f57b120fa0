package io.mortise.archetype;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs Maven as if the checkout had been installed, and yet installs nothing in the user's repository.
 *
 * <p>It has a local repository of its own, with copies of what the checkout has built. Every other group there is a link
 * into the user's repository, so other projects' artifacts are downloaded only once, as in any build.
 */
final class NestedMaven implements AutoCloseable {

    private static final Path CHECKOUT = Path.of("../..");
    private static final String VERSION = System.getProperty("mortise.version");

    /** What a plug-in's build needs, by the folders of the modules. */
    private static final Map<String, String> ARTIFACTS = Map.of(
            ".", "mortise-parent",
            "kernel/api", "mortise-api",
            "kernel/spi", "mortise-spi",
            "kernel/protocol", "mortise-protocol",
            "kernel/client", "mortise-client",
            "kernel/host", "mortise-host",
            "kernel/testkit", "mortise-testkit",
            "distribution/embedded", "mortise-embedded",
            "distribution/plugin-parent", "mortise-plugin-parent",
            "distribution/archetype", "mortise-archetype");

    private final Path repository;
    private final List<Path> links = new ArrayList<>();

    /** The folder for the repository must not exist yet. */
    NestedMaven(Path repository) throws IOException {
        this.repository = repository;
        for (Map.Entry<String, String> artifact : ARTIFACTS.entrySet()) {
            install(CHECKOUT.resolve(artifact.getKey()), artifact.getValue());
        }
        Path users = Path.of(System.getProperty("outer.repository"));
        linkMissing(users, repository);
        linkMissing(users.resolve("io"), repository.resolve("io"));
    }

    private void install(Path module, String artifact) throws IOException {
        Path folder = Files.createDirectories(repository.resolve("io/mortise/" + artifact + "/" + VERSION));
        String name = artifact + "-" + VERSION;
        Files.copy(module.resolve("pom.xml"), folder.resolve(name + ".pom"));
        if (!artifact.endsWith("-parent")) {
            Files.copy(module.resolve("target/" + name + ".jar"), folder.resolve(name + ".jar"));
        }
    }

    private void linkMissing(Path source, Path target) throws IOException {
        try (Stream<Path> groups = Files.list(source)) {
            for (Path group : groups.toList()) {
                Path link = target.resolve(group.getFileName());
                if (Files.notExists(link, NOFOLLOW_LINKS)) {
                    links.add(Files.createSymbolicLink(link, group.toAbsolutePath()));
                }
            }
        }
    }

    /** Runs Maven in the folder, with the outer build's settings. Returns its output, and fails if the build does. */
    String run(Path folder, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("outer.maven"), "bin", "mvn").toString(),
                "-Dmaven.repo.local=" + repository,
                "-Dstyle.color=never"));
        Path settings = Path.of(System.getProperty("outer.settings"));
        if (Files.exists(settings)) {
            command.addAll(List.of("--settings", settings.toString()));
        }
        if (System.getProperty("outer.mode").equals("offline=true")) {
            command.add("--offline");
        }
        command.addAll(arguments);
        Path log = repository.resolveSibling("maven.log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        // The outer Maven exports these, and the inner one would take the checkout for its project.
        builder.environment().keySet().removeAll(List.of("MAVEN_PROJECTBASEDIR", "MAVEN_BASEDIR", "MAVEN_ARGS"));
        builder.environment().merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (own, added) -> own + " " + added);
        Process maven = builder.start();
        try {
            maven.getOutputStream().close();
            boolean ended = maven.waitFor(10, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertThat(ended && maven.exitValue() == 0).as(output).isTrue();
            return output;
        } finally {
            maven.descendants().forEach(ProcessHandle::destroyForcibly);
            maven.destroyForcibly();
        }
    }

    /** Removes the links, so that whatever deletes the folder later cannot reach the user's repository. */
    @Override
    public void close() throws IOException {
        for (Path link : links) {
            Files.delete(link);
        }
    }
}
