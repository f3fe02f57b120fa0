/**
 * Turns what OpenSSL's users have, PEM files and its names for ciphers, into what the JDK's TLS takes. The server and the
 * command line both use it. A failure is an {@link java.io.IOException} whose message names the file and the cause.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.client.tls;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
