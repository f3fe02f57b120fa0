package io.mortise.search.match;

import io.mortise.search.index.Document;
import io.mortise.search.index.Postings;
import io.mortise.search.index.TermIndex;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Matches the documents that have one of some terms: a word and its variants, or all that fit a pattern. */
final class TermMatcher implements Matcher {

    /** With more terms than this, checking a few candidates is quicker than intersecting each list. */
    private static final int FEW_TERMS = 16;

    private final Context context;
    private final Relevance relevance;
    private final List<FieldWords> fields = new ArrayList<>();
    private final List<Postings> lists = new ArrayList<>();
    private final boolean isTextual;
    private long occurrences;

    private record FieldWords(Field field, Set<String> words) {}

    TermMatcher(
            Context context, Relevance relevance, List<Field> searched, Function<Field, Stream<TermIndex.Term>> terms) {
        this.context = context;
        this.relevance = relevance;
        this.isTextual = searched.isEmpty() || searched.get(0).type() == FieldType.TEXT;
        for (Field field : searched) {
            context.budget().step();
            Set<String> words = new HashSet<>();
            terms.apply(field).filter(term -> words.add(term.word())).forEach(term -> {
                context.budget().hold(48);
                lists.add(term);
                occurrences += term.size();
            });
            if (!words.isEmpty()) {
                fields.add(new FieldWords(field, words));
            }
        }
    }

    @Override
    public long estimate(long limit) {
        return occurrences;
    }

    @Override
    public RoaringBitmap select() {
        RoaringBitmap found = new RoaringBitmap();
        for (Postings list : lists) {
            context.budget().step();
            list.addTo(found);
        }
        return found;
    }

    @Override
    public @Nullable RoaringBitmap narrow(RoaringBitmap candidates) {
        if (lists.size() > FEW_TERMS) {
            return Matcher.super.narrow(candidates);
        }
        RoaringBitmap found = new RoaringBitmap();
        lists.forEach(list -> list.addTo(found, candidates));
        return found;
    }

    @Override
    public boolean matches(Document document) {
        context.budget().step();
        for (FieldWords wanted : fields) {
            for (String word : document.words(wanted.field())) {
                if (wanted.words().contains(word)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public double score(Document document) {
        context.budget().step();
        double frequency = 0;
        for (FieldWords wanted : fields) {
            for (String word : document.words(wanted.field())) {
                frequency += wanted.words().contains(word) ? wanted.field().weight() : 0;
            }
        }
        return frequency == 0 || !isTextual() ? 0 : relevance.of(document, frequency, relevance.rarity(occurrences));
    }

    @Override
    public boolean isTextual() {
        return isTextual;
    }

    @Override
    public boolean wants(Field field, String word) {
        for (FieldWords wanted : fields) {
            if (wanted.field().number() == field.number()) {
                return wanted.words().contains(word);
            }
        }
        return false;
    }
}
