package io.mortise.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs a program that embeds the server, in a JVM of its own. */
final class ExampleProgram {

    private ExampleProgram() {}

    /** Checks that the source prints {@code hello}, exits by itself with status 0, and leaves no file behind. */
    static void assertGreets(String example, String classPath, Path folder) throws Exception {
        Path source = Files.writeString(folder.resolve("Example.java"), example);
        Path work = Files.createDirectory(folder.resolve("work"));
        Path output = folder.resolve("output");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

        Process program = new ProcessBuilder(java, "-Djava.io.tmpdir=" + work, "-cp", classPath, source.toString())
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();

        try {
            assertThat(program.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            program.destroyForcibly();
        }
        assertThat(Files.readAllLines(output)).contains("hello");
        assertThat(program.exitValue()).isZero();
        assertThat(work).isEmptyDirectory();
    }
}
