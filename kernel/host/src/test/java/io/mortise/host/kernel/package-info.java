/** A kernel that serves nothing, for tests of the life cycle. It is copied into a bundle. */
@NullMarked
package io.mortise.host.kernel;

import org.jspecify.annotations.NullMarked;
