/**
 * The commands of the differential test, one class for each family. Every class here is found and run; there is no list
 * to add it to.
 */
@NullMarked
package io.mortise.distribution.differential.families;

import org.jspecify.annotations.NullMarked;
