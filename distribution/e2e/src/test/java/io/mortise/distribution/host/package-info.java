/** Tests of how the server starts, stops and takes plug-ins. Each starts a server of its own. */
@NullMarked
package io.mortise.distribution.host;

import org.jspecify.annotations.NullMarked;
