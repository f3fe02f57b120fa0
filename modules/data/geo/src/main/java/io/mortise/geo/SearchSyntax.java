package io.mortise.geo;

/**
 * The syntax variants of a search: {@code GEORADIUS}, {@code GEORADIUSBYMEMBER}, {@code GEOSEARCH} and their relatives.
 */
enum SearchSyntax {
    RADIUS(1, 6),
    RADIUS_READ_ONLY(1, 6),
    MEMBER(1, 5),
    MEMBER_READ_ONLY(1, 5),
    SEARCH(1, 2),
    SEARCH_AND_STORE(2, 3);

    /** The position of the key that is searched. */
    final int source;

    final int firstOption;

    SearchSyntax(int source, int firstOption) {
        this.source = source;
        this.firstOption = firstOption;
    }

    /** Whether the centre and the shape are among the options. */
    boolean namesArea() {
        return this == SEARCH || this == SEARCH_AND_STORE;
    }

    /** Whether a destination can be among the options. */
    boolean namesDestination() {
        return this == RADIUS || this == MEMBER;
    }
}
