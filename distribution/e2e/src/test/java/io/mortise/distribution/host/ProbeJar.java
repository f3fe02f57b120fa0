package io.mortise.distribution.host;

import io.mortise.distribution.fixture.PluginJars;
import io.mortise.distribution.host.plugin.Probe;
import java.nio.file.Path;

/** Builds {@link Probe} into a bundle with bnd, as a plug-in's author would. */
final class ProbeJar {

    private ProbeJar() {}

    static void write(Path file, int version) throws Exception {
        PluginJars.write(Probe.class, "probe", version, file);
    }
}
