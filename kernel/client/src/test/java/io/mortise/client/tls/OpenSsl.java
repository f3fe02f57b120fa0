package io.mortise.client.tls;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** The reference for files and names. */
final class OpenSsl {

    private OpenSsl() {}

    /** Returns what it prints, or skips the test if it is not installed. */
    static String run(Path folder, String arguments) throws IOException, InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(("openssl " + arguments).split(" "))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new TestAbortedException("This test needs openssl on PATH", e);
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
