/**
 * The data type {@code ReJSON-RL}, and its encodings in an RDB file.
 */
@NullMarked
package io.mortise.json.rdb;

import org.jspecify.annotations.NullMarked;
