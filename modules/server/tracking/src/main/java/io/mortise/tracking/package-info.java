/**
 * Client-side caching: the server remembers what a client has read, or which prefixes it cares for, and tells it when
 * such a key changes. While no client tracks, the bundle costs other commands nothing.
 */
@NullMarked
package io.mortise.tracking;

import org.jspecify.annotations.NullMarked;
