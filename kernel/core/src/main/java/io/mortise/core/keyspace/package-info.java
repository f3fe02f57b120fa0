/**
 * The databases, and a command's access to them. Every read passes lazy expiry here, and every change passes one place
 * that feeds the journal, watches, blocked clients and listeners.
 */
@NullMarked
package io.mortise.core.keyspace;

import org.jspecify.annotations.NullMarked;
