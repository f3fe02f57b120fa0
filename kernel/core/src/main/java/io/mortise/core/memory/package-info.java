/** What is known of the Java heap. Whatever is about to take much of it asks here first. */
@NullMarked
package io.mortise.core.memory;

import org.jspecify.annotations.NullMarked;
