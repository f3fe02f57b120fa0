/**
 * Geospatial commands. A place is a member of an ordinary sorted set whose score is its 52-bit geohash, so a search
 * reads a few ranges of scores.
 */
@NullMarked
package io.mortise.geo;

import org.jspecify.annotations.NullMarked;
