package io.mortise.distribution.host;

import aQute.bnd.osgi.Builder;
import io.mortise.distribution.host.plugin.Probe;
import java.io.File;
import java.nio.file.Path;

/** Builds {@link Probe} into a bundle with bnd, as a plug-in's author would. */
final class ProbeJar {

    private ProbeJar() {}

    static void write(Path file, int version) throws Exception {
        try (Builder bnd = new Builder()) {
            bnd.addClasspath(new File(Probe.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
            bnd.setBundleSymbolicName("probe");
            bnd.setBundleVersion(Integer.toString(version));
            bnd.setPrivatePackage(Probe.class.getPackageName());
            bnd.setImportPackage("!org.jspecify.*, *");
            bnd.build().write(file.toFile());
        }
    }
}
