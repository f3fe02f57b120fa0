/** The content of the plug-in that the tests build. It is copied into a bundle. */
@NullMarked
package io.mortise.distribution.host.plugin;

import org.jspecify.annotations.NullMarked;
