/**
 * What record stores in mapped files have in common. They hash ids, allocate a file's blocks before they map them, and
 * keep a little state in a file of its own.
 */
@NullMarked
package io.mortise.engines.paged.files;

import org.jspecify.annotations.NullMarked;
