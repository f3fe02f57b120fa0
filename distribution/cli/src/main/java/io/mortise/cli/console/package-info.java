/**
 * What the user types and sees: the standard streams, the quoting of words, and the formats of replies. Text stays bytes throughout.
 */
@NullMarked
package io.mortise.cli.console;

import org.jspecify.annotations.NullMarked;
