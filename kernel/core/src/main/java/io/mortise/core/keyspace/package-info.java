/**
 * The databases, and the typed values that a command sees. Every change passes {@link
 * io.mortise.core.keyspace.OpenKey}, which feeds the snapshot, the journal, watches, blocked clients and keyspace events.
 * Expiry and eviction delete keys by the same rules.
 */
@NullMarked
package io.mortise.core.keyspace;

import org.jspecify.annotations.NullMarked;
