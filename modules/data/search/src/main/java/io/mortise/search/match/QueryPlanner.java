package io.mortise.search.match;

import io.mortise.search.index.InvertedIndex;
import io.mortise.search.index.TermIndex;
import io.mortise.search.query.Query;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.query.Scorer;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Binds a parsed query to an index, which includes finding the terms that its words and patterns stand for. */
final class QueryPlanner {

    /** Matching a pattern against a longer word is more than a small piece of work. */
    private static final int LONG_WORD = 256;

    private final Context context;
    private final InvertedIndex index;
    private final QueryOptions options;
    private final Function<String, Set<String>> synonyms;
    private final Relevance relevance;

    QueryPlanner(Context context, QueryOptions options, Function<String, Set<String>> synonyms) {
        this.context = context;
        this.index = context.index();
        this.options = options;
        this.synonyms = synonyms;
        List<Field> textFields = index.schema().fields().stream()
                .filter(field -> field.type() == FieldType.TEXT)
                .toList();
        this.relevance =
                new Relevance(options.scorer(), index.size(), (double) index.words() / index.size(), textFields);
    }

    /** For {@link Query.Nearest}, this is the matcher of its filter. */
    Matcher bind(Query query) {
        context.budget().step();
        if (query instanceof Query.Word word) {
            return new TermMatcher(context, relevance, word.fields(), variantsOf(word));
        } else if (query instanceof Query.Wildcard wildcard) {
            String prefix = fixedPrefix(wildcard.pattern());
            return matching(wildcard.fields(), prefix, word -> Words.fits(wildcard.pattern(), word));
        } else if (query instanceof Query.Fuzzy fuzzy) {
            return matching(fuzzy.fields(), "", word -> Words.isWithin(fuzzy.word(), word, fuzzy.edits()));
        } else if (query instanceof Query.Range range) {
            return RangeMatcher.of(context, range);
        } else if (query instanceof Query.Circle circle) {
            return RangeMatcher.of(context, circle);
        } else if (query instanceof Query.VectorRange range) {
            return new VectorQuery(range.field(), range.vector()).within(context, range.radius());
        } else if (query instanceof Query.Missing missing) {
            return new ScanMatcher(
                    context,
                    () -> RoaringBitmap.andNot(index.all(), index.having(missing.field())),
                    document -> !document.has(missing.field()));
        } else if (query instanceof Query.All) {
            return new ScanMatcher(context, () -> index.all().clone(), document -> true);
        }
        List<Matcher> children = query.children().stream().map(this::bind).toList();
        if (query instanceof Query.And and) {
            return new AndMatcher(context, children, and.slop(), and.inOrder(), relevance.textFields());
        } else if (query instanceof Query.Not) {
            return new NotMatcher(context, children.get(0));
        } else if (query instanceof Query.Preferred) {
            return new PreferredMatcher(context, children.get(0));
        }
        double weight = query instanceof Query.Weighted weighted ? weighted.weight() : 1;
        return new OrMatcher(context, children, weight, options.scorer() == Scorer.DISMAX);
    }

    private Function<Field, Stream<TermIndex.Term>> variantsOf(Query.Word word) {
        String stem = word.expands() ? options.language().stem(word.word()) : word.word();
        Set<String> alike = word.expands() ? synonyms.apply(word.word()) : Set.of();
        boolean anyStemmed = word.fields().stream().anyMatch(field -> !field.has(FieldOption.NOSTEM));
        return field -> {
            TermIndex terms = index.terms(field);
            List<TermIndex.@Nullable Term> found = new ArrayList<>();
            found.add(terms.find(word.word()));
            alike.forEach(synonym -> found.add(terms.find(synonym)));
            if (word.expands() && anyStemmed) {
                found.add(terms.find(stem));
                found.addAll(terms.withStem(stem));
            }
            if (word.bySound() && field.isPhonetic()) {
                found.addAll(terms.withSound(Words.sound(word.word())));
            }
            return found.stream().filter(Objects::nonNull).map(Objects::requireNonNull);
        };
    }

    private Matcher matching(List<Field> fields, String prefix, Predicate<String> test) {
        return new TermMatcher(
                context,
                relevance,
                fields,
                field -> index.terms(field).startingWith(prefix).filter(term -> {
                    context.budget().step();
                    if (term.word().length() > LONG_WORD) {
                        context.budget().checkTime();
                    }
                    return test.test(term.word());
                }));
    }

    private static String fixedPrefix(String pattern) {
        StringBuilder prefix = new StringBuilder();
        for (int at = 0; at < pattern.length() && pattern.charAt(at) != '*' && pattern.charAt(at) != '?'; at++) {
            at += pattern.charAt(at) == '\\' && at + 1 < pattern.length() ? 1 : 0;
            prefix.append(pattern.charAt(at));
        }
        return prefix.toString();
    }
}
