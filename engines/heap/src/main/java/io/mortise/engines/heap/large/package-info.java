/**
 * The formats that values take once they outgrow their key's record. Elements are packed in byte pages, so the collector
 * sees a few objects for every thousand of them, and every structure grows and shrinks a page at a time.
 */
@NullMarked
package io.mortise.engines.heap.large;

import org.jspecify.annotations.NullMarked;
