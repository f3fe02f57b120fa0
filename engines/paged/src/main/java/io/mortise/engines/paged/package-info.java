/**
 * Every data type, written once over a store that only gets, puts and removes byte records. An engine embeds this
 * library, implements {@link RecordStore} and extends {@link PagedEngine}.
 */
@NullMarked
package io.mortise.engines.paged;

import org.jspecify.annotations.NullMarked;
