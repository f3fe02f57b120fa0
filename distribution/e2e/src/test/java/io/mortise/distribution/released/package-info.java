/**
 * Guards two promises: data that a release stored opens whole, and a program that follows a release's docs keeps
 * working. The files under {@code resources/released} come from the release, and are never changed to make a test pass.
 */
@NullMarked
package io.mortise.distribution.released;

import org.jspecify.annotations.NullMarked;
