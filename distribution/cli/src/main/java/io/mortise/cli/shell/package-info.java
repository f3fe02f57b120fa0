/**
 * Runs the user's commands, from arguments, standard input or a prompt. JLine is loaded only for the prompt.
 */
@NullMarked
package io.mortise.cli.shell;

import org.jspecify.annotations.NullMarked;
