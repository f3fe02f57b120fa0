/**
 * The commands that describe, configure and stop the server. They know no other bundle: all that they show comes from
 * the declarations of commands and settings, and from what extensions report.
 */
@NullMarked
package io.mortise.admin;

import org.jspecify.annotations.NullMarked;
