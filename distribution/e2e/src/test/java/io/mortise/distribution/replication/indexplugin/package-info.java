/** The plug-in of {@code IndexerIT}. */
@NullMarked
package io.mortise.distribution.replication.indexplugin;

import org.jspecify.annotations.NullMarked;
