/** The content of the plug-ins that the tests build. It is copied into each of their jars. */
@NullMarked
package io.mortise.host.sample;

import org.jspecify.annotations.NullMarked;
