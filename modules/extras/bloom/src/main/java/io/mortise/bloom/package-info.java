/**
 * Scalable Bloom filters behind RedisBloom's commands. A filter is a tagged string, so every engine stores it, and it is
 * saved and replicated with or without this bundle.
 */
@NullMarked
package io.mortise.bloom;

import org.jspecify.annotations.NullMarked;
