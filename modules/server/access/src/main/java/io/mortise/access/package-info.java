/**
 * Decides who may use the server, and for what: users, their passwords and their rules, as Redis's ACL has them. While
 * nobody is limited in anything, it takes no part in any command.
 */
@NullMarked
package io.mortise.access;

import org.jspecify.annotations.NullMarked;
