package io.mortise.search.query;

import io.mortise.api.command.CommandException;
import io.mortise.search.text.Text;
import java.util.Locale;

/** A formula for relevance. */
public enum Scorer {
    BM25,
    TFIDF,
    TFIDF_DOCNORM,
    DISMAX,
    DOCSCORE;

    static Scorer named(String name) {
        return switch (name.toUpperCase(Locale.ROOT)) {
            case "BM25", "BM25STD" -> BM25;
            case "TFIDF" -> TFIDF;
            case "TFIDF.DOCNORM" -> TFIDF_DOCNORM;
            case "DISMAX" -> DISMAX;
            case "DOCSCORE" -> DOCSCORE;
            default -> throw new CommandException("The scorer " + Text.excerpt(name) + " is not supported");
        };
    }
}
