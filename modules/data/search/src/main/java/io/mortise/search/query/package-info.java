/** The query language: its syntax tree, its parser, and the options that {@code FT.SEARCH} and {@code FT.AGGREGATE} share. */
@NullMarked
package io.mortise.search.query;

import org.jspecify.annotations.NullMarked;
