/** Turns bytes into text and text into words, and compares words: by stem, by sound, by pattern and by edit distance. */
@NullMarked
package io.mortise.search.text;

import org.jspecify.annotations.NullMarked;
