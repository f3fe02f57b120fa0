/** Reads the config file and the command line, and gives the settings that bundles declare their values. */
@NullMarked
package io.mortise.core.setting;

import org.jspecify.annotations.NullMarked;
