/**
 * The engine {@code chronicle}: records in Chronicle Maps, outside the Java heap, in mapped files. A map's size is fixed,
 * so the store grows by adding maps and spreading its records over their segments.
 */
@NullMarked
package io.mortise.engines.chronicle;

import org.jspecify.annotations.NullMarked;
