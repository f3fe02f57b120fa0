package io.mortise.distribution.host;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A small tmpfs in a mount namespace of its own. Where Linux does not allow that, the test is skipped. */
final class SmallDisk implements AutoCloseable {

    static final int BYTES = 96 << 20;

    private final Path folder;

    /** Keeps the namespace alive, until its input ends. */
    private final Process holder;

    SmallDisk(Path folder) throws IOException {
        String mount = "mount -t tmpfs -o size=" + BYTES + " tmpfs \"$0\" && echo && exec cat";
        this.folder = folder;
        this.holder = new ProcessBuilder("env", "unshare", "-Urm", "sh", "-c", mount, folder.toString()).start();
        assumeTrue(holder.getInputStream().read() == '\n', "cannot mount a tmpfs");
    }

    /** The words that run a program with the disk as its working folder. */
    List<String> prefix() {
        String target = Long.toString(holder.pid());
        return List.of("nsenter", "-t", target, "-U", "-m", "--preserve-credentials", "env", "-C", folder.toString());
    }

    /** Takes all the room that is left, as another program might. */
    void fill() {
        assertThatIOException().isThrownBy(() -> Files.write(fillerFile(), new byte[BYTES]));
    }

    long freeBytes() {
        return fillerFile().resolveSibling("").toFile().getUsableSpace();
    }

    void release() throws IOException {
        Files.delete(fillerFile());
    }

    private Path fillerFile() {
        return Path.of("/proc/" + holder.pid() + "/root" + folder, "ballast");
    }

    @Override
    public void close() {
        holder.destroyForcibly().onExit().join();
    }
}
