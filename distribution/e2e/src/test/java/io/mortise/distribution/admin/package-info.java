/**
 * Tests of what the server says about itself and its clients, where a table cannot tell. They hold every declaration
 * against Redis's, and keep the command reference current.
 */
@NullMarked
package io.mortise.distribution.admin;

import org.jspecify.annotations.NullMarked;
