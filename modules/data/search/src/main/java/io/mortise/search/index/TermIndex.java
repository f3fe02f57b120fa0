package io.mortise.search.index;

import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.Language;
import io.mortise.search.text.Words;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The words of a text field or the tags of a tag field, in order, each with its documents. */
public final class TermIndex implements FieldIndex {

    private static final int TERM_BYTES = 130;
    private static final int VARIANT_BYTES = 130;

    /** Redis stems no shorter word. */
    private static final int SHORTEST_STEMMED = 4;

    private final Field field;
    private final NavigableMap<String, Term> terms = new TreeMap<>();

    /** The words that share a stem or a sound. A key is {@code +} and the stem, or {@code <} and the sound. */
    private final Map<String, Set<Term>> variants = new HashMap<>();

    TermIndex(Field field) {
        this.field = field;
    }

    /** A word or tag, with the documents that have it. */
    public static final class Term extends Postings {
        private final String word;
        private List<String> variantKeys = List.of();
        private @Nullable Language stemmedIn;

        Term(String word) {
            this.word = word;
        }

        public String word() {
            return word;
        }
    }

    public int size() {
        return terms.size();
    }

    public @Nullable Term find(String word) {
        return terms.get(word);
    }

    /** The terms that begin with the prefix, in order. */
    public Stream<Term> startingWith(String prefix) {
        Iterator<Term> following = terms.tailMap(prefix, true).values().iterator();
        // The view's own stream would first count all its entries.
        return Stream.generate(() -> following.hasNext() ? following.next() : null)
                .takeWhile(term -> term != null && term.word.startsWith(prefix));
    }

    /** The words that have that stem, and differ from it. */
    public Set<Term> withStem(String stem) {
        return variants.getOrDefault("+" + stem, Set.of());
    }

    public Set<Term> withSound(String sound) {
        return variants.getOrDefault("<" + sound, Set.of());
    }

    /** Also replaces the document's words by the index's own equal strings, so that each word is in memory once. */
    @Override
    public long add(Document document) {
        long grown = 0;
        String[] words = document.words(field);
        for (int position = 0; position < words.length; position++) {
            if (field.type() == FieldType.TEXT && words[position].equals(Document.BOUNDARY)) {
                continue;
            }
            Term term = terms.computeIfAbsent(words[position], Term::new);
            if (term.size() == 0) {
                grown += TERM_BYTES + term.word.length();
            }
            if (field.type() == FieldType.TEXT && term.stemmedIn != document.language) {
                grown += linkVariants(term, document.language);
            }
            words[position] = term.word;
            grown += term.add(document.id);
        }
        return grown;
    }

    @Override
    public long remove(Document document) {
        long shrunk = 0;
        for (String word : document.words(field)) {
            Term term = terms.get(word);
            if (term == null) {
                continue;
            }
            shrunk += term.remove(document.id);
            if (term.size() == 0) {
                terms.remove(word);
                term.variantKeys.forEach(
                        key -> variants.computeIfPresent(key, (unused, group) -> without(group, term)));
                shrunk += TERM_BYTES + word.length() + (long) VARIANT_BYTES * term.variantKeys.size();
            }
        }
        return shrunk;
    }

    private long linkVariants(Term term, Language language) {
        term.stemmedIn = language;
        boolean isStemmed = !field.has(FieldOption.NOSTEM) && term.word.length() >= SHORTEST_STEMMED;
        String stem = isStemmed ? language.stem(term.word) : term.word;
        String sound = field.isPhonetic() ? Words.sound(term.word) : "";
        return (stem.equals(term.word) ? 0 : link(term, "+" + stem)) + (sound.isEmpty() ? 0 : link(term, "<" + sound));
    }

    private long link(Term term, String key) {
        if (!variants.computeIfAbsent(key, unused -> new HashSet<>(2)).add(term)) {
            return 0;
        }
        term.variantKeys =
                Stream.concat(term.variantKeys.stream(), Stream.of(key)).toList();
        return VARIANT_BYTES;
    }

    private static @Nullable Set<Term> without(Set<Term> group, Term term) {
        group.remove(term);
        return group.isEmpty() ? null : group;
    }
}
