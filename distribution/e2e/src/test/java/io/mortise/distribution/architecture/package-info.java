/** The rules on what may depend on what, and on how code is shaped. They cover every module that ships. */
@NullMarked
package io.mortise.distribution.architecture;

import org.jspecify.annotations.NullMarked;
