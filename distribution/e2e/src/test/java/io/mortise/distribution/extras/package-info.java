/** Tests the bundles in {@code extras/}, and the guide that builds one of them. */
@NullMarked
package io.mortise.distribution.extras;

import org.jspecify.annotations.NullMarked;
