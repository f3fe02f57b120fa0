/** What a bundle needs to open links to other servers, encrypted or not, and to ask the other shards of a cluster. */
@Export
@Version("0.2.0")
@NullMarked
package io.mortise.api.net;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
