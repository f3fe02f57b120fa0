/**
 * A small blocking RESP2 and RESP3 client, for the bundles that talk to other servers, the command line and the tests.
 * It is binary-safe, and its model of replies keeps every distinction on the wire.
 */
@Export
@Version("0.1.0")
@NullMarked
package io.mortise.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
