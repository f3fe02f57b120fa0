/** Tests the server as a program gets it from the class path, with no unzipped distribution. */
@NullMarked
package io.mortise.embedded;

import org.jspecify.annotations.NullMarked;
