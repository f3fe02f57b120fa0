/**
 * RedisBloom's five data types, with its commands, hash functions and RDB formats. Each type has a class for the
 * structure, which works in place on the key's map, and one for its commands. Numbers in stored bytes are little-endian.
 */
@NullMarked
package io.mortise.probabilistic;

import org.jspecify.annotations.NullMarked;
