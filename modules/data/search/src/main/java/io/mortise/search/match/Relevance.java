package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.query.Scorer;
import io.mortise.search.schema.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The score of one word in one document. */
record Relevance(Scorer scorer, long documents, double averageLength, List<Field> textFields) {

    private static final double K1 = 1.2;
    private static final double B = 0.75;

    /** How rare a word is that this many documents have. */
    double rarity(long having) {
        double count = Math.min(Math.max(having, 1), Math.max(documents, 1));
        return scorer == Scorer.BM25
                ? Math.log(1 + (documents - count + 0.5) / (count + 0.5))
                : Math.getExponent(1 + documents / count);
    }

    /** @param frequency the word's occurrences, each counted with its field's weight */
    double of(Document document, double frequency, double rarity) {
        return switch (scorer) {
            case BM25 ->
                rarity * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * document.length() / averageLength));
            case TFIDF -> rarity * frequency / highestFrequency(document);
            case TFIDF_DOCNORM -> rarity * frequency / document.length();
            case DISMAX, DOCSCORE -> frequency;
        };
    }

    private double highestFrequency(Document document) {
        Map<String, Double> frequencies = new HashMap<>();
        for (Field field : textFields) {
            for (String word : document.words(field)) {
                frequencies.merge(word, field.weight(), Double::sum);
            }
        }
        frequencies.remove(Document.BOUNDARY);
        return Collections.max(frequencies.values());
    }
}
