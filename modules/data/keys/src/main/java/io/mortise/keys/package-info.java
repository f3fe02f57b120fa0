/**
 * The commands that work on a key of any type, and on whole databases. They delete, move, inspect, list and expire keys,
 * and never look inside a value.
 */
@NullMarked
package io.mortise.keys;

import org.jspecify.annotations.NullMarked;
