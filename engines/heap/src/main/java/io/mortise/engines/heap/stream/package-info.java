/**
 * Streams: entries packed in blocks, and consumer groups with their pending entries. All of them are held in one kind of tree, which a frozen view shares with the writer.
 */
@NullMarked
package io.mortise.engines.heap.stream;

import org.jspecify.annotations.NullMarked;
