/** Tests of users and their rules, of the files that hold them, and of renamed commands. */
@NullMarked
package io.mortise.distribution.access;

import org.jspecify.annotations.NullMarked;
