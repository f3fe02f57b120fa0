/**
 * The libraries that Redis adds to Lua: {@code cjson}, {@code cmsgpack}, {@code struct} and {@code bit}.
 * Their results and errors are those that scripts written for Redis expect.
 */
@NullMarked
package io.mortise.scripting.library;

import org.jspecify.annotations.NullMarked;
