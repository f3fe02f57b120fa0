/** Tests of what the {@code SCAN} family promises over many steps. Cursors differ between servers, so no table can. */
@NullMarked
package io.mortise.distribution.scan;

import org.jspecify.annotations.NullMarked;
