package io.mortise.host;

import aQute.bnd.osgi.Builder;
import java.io.ByteArrayOutputStream;
import java.io.File;
import org.osgi.framework.BundleActivator;

/** Builds a bundle from a package of the test classes. */
public final class BundleJar {

    private BundleJar() {}

    /** Returns the jar's bytes. The headers are names and values in turn. */
    public static byte[] of(Class<? extends BundleActivator> activator, String name, int version, String... headers)
            throws Exception {
        try (Builder builder = new Builder()) {
            builder.addClasspath(new File(activator
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
            builder.setBundleSymbolicName(name);
            builder.setBundleVersion(Integer.toString(version));
            builder.setBundleActivator(activator.getName());
            builder.setPrivatePackage(activator.getPackageName());
            builder.setImportPackage("!org.jspecify.*, *");
            builder.setProperty("-compression", "STORE");
            for (int index = 0; index < headers.length; index += 2) {
                builder.setProperty(headers[index], headers[index + 1]);
            }
            ByteArrayOutputStream jar = new ByteArrayOutputStream();
            builder.build().write(jar);
            return jar.toByteArray();
        }
    }
}
