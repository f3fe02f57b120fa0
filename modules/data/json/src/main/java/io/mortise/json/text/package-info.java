/**
 * Turns JSON text into documents, and values back into text. Numbers are printed exactly as RedisJSON prints them.
 */
@NullMarked
package io.mortise.json.text;

import org.jspecify.annotations.NullMarked;
