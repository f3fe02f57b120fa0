/**
 * JSONPath in the dialect of RedisJSON, and its legacy paths. A path is parsed once, and can then be evaluated on many threads.
 */
@NullMarked
package io.mortise.json.path;

import org.jspecify.annotations.NullMarked;
