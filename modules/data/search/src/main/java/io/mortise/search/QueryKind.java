package io.mortise.search;

import io.mortise.api.command.KeyFlag;

/** The kinds of {@link IndexQuery}. Nodes send each other these names. */
enum QueryKind {
    SEARCH,
    AGGREGATE,
    TAGVALS,
    SPELLCHECK,
    INFO,
    /** Deletes the keys of an index that is about to be dropped. */
    DELETE;

    IndexQuery parse(QueryContext context) {
        return switch (this) {
            case SEARCH -> new SearchResults(context);
            case AGGREGATE -> new Aggregation(context);
            case TAGVALS -> new TagValues(context);
            case SPELLCHECK -> new SpellCheck(context);
            case INFO -> new IndexInfo(context);
            case DELETE -> new KeyDeletion(context);
        };
    }

    /** Clients match these texts. */
    String unknownIndexError(String name) {
        return this == INFO
                ? "Unknown index name"
                : this == DELETE ? Catalog.NOTHING_TO_DROP : Catalog.noSuchIndex(name);
    }

    boolean needsCompleteIndex() {
        return this != INFO;
    }

    KeyFlag keyUse() {
        return this == DELETE ? KeyFlag.DELETE : KeyFlag.ACCESS;
    }
}
