/** What tables cannot show of scripts: their limits, their journal, and what other clients see while one runs long. */
@NullMarked
package io.mortise.distribution.scripting;

import org.jspecify.annotations.NullMarked;
