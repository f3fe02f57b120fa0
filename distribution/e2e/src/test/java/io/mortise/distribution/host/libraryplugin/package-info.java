/** The content of a plug-in that uses libraries. The tests copy it into a bundle. */
@NullMarked
package io.mortise.distribution.host.libraryplugin;

import org.jspecify.annotations.NullMarked;
