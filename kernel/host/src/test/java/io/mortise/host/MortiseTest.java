package io.mortise.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.mortise.api.host.StartupException;
import io.mortise.host.kernel.IdleKernel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MortiseTest {

    @TempDir
    Path temporary;

    private Path home;
    private Path kernelJar;

    @BeforeEach
    void installKernel() throws Exception {
        home = temporary.resolve("100% a home #1");
        kernelJar = Files.createDirectories(home.resolve("bundles")).resolve("kernel.jar");
        Files.write(kernelJar, BundleJar.of(IdleKernel.class, "kernel", 1));
    }

    @Test
    void serversFromOneHomeAreIndependent() throws Exception {
        try (Mortise first = Mortise.builder(home).arguments("1").start()) {
            Mortise second = Mortise.builder(home).arguments("2").start();
            assertThat(second.port()).isEqualTo(2);
            second.close();
            second.close();

            assertThat(second.stopped()).isCompleted();
            assertThat(first.stopped()).isNotDone();
            assertThat(first.port()).isEqualTo(1);
        }
    }

    @Test
    void aKernelThatStopsByItselfEndsTheServer() throws Exception {
        try (Mortise server = Mortise.builder(home).arguments("1", "shutdown").start()) {
            assertThat(server.stopped()).succeedsWithin(Duration.ofSeconds(30));
        }
    }

    @Test
    void theKernelsRefusalToStartIsPassedOn() {
        assertStartFailsWith("No port");
    }

    @Test
    void aDamagedBundleEndsTheStartAndIsNamed() throws Exception {
        Files.writeString(kernelJar, "no jar");
        assertStartFailsWith("Cannot load " + kernelJar);
    }

    @Test
    void anUnresolvableBundleEndsTheStartAndIsNamed() throws Exception {
        Files.write(kernelJar, BundleJar.of(IdleKernel.class, "kernel", 1, "Require-Bundle", "absent"));
        assertStartFailsWith("Cannot start " + kernelJar, "absent");
    }

    @Test
    void aHomeWithoutAKernelEndsTheStart() throws Exception {
        Files.delete(kernelJar);
        assertStartFailsWith("No bundle provides the kernel");
        Files.delete(kernelJar.getParent());
        assertStartFailsWith("Cannot read the bundles in " + kernelJar.getParent());
    }

    private void assertStartFailsWith(String... parts) {
        assertThatExceptionOfType(StartupException.class)
                .isThrownBy(Mortise.builder(home)::start)
                .withMessageContainingAll(parts)
                .withMessageNotContaining("\n");
    }
}
