/**
 * Reads PEM files and OpenSSL's cipher lists for the JDK's TLS. The server and the command line both use this
 * package. A failure is an {@link java.io.IOException} whose message names the file and the cause.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.client.tls;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
