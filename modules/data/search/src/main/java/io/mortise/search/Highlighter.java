package io.mortise.search;

import io.mortise.search.match.Search;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Marks the query's words in a text field for {@code HIGHLIGHT}, and cuts out the passages around them for {@code SUMMARIZE}. */
final class Highlighter {

    /** The fields of each option. An empty list stands for all text fields, and null for an option that was not given. */
    private @Nullable List<String> highlighted;

    private @Nullable List<String> summarized;
    private String open = "<b>";
    private String close = "</b>";
    private int fragments = 3;
    private int fragmentWords = 20;
    private String separator = "... ";

    private record Word(int start, int end, boolean isWanted) {}

    void readHighlight(ArgumentReader reader) {
        highlighted = reader.accept("FIELDS") ? reader.group().texts() : List.of();
        if (reader.accept("TAGS")) {
            open = reader.text();
            close = reader.text();
        }
    }

    void readSummarize(ArgumentReader reader) {
        summarized = reader.accept("FIELDS") ? reader.group().texts() : List.of();
        while (true) {
            if (reader.accept("FRAGS")) {
                fragments = reader.integer(1, Integer.MAX_VALUE);
            } else if (reader.accept("LEN")) {
                fragmentWords = reader.integer(1, 1 << 20);
            } else if (reader.accept("SEPARATOR")) {
                separator = reader.text();
            } else {
                return;
            }
        }
    }

    String apply(String name, String text, Search search) {
        boolean marks = covers(highlighted, name);
        boolean cuts = covers(summarized, name);
        Field field = marks || cuts ? search.schema().field(name) : null;
        if (field == null || field.type() != FieldType.TEXT) {
            return text;
        }
        List<Word> words = new ArrayList<>();
        for (Tokenizer tokenizer = new Tokenizer(text); tokenizer.next(); ) {
            boolean isWanted = search.wants(field, tokenizer.word());
            search.budget().hold(32L + (isWanted ? open.length() + close.length() + separator.length() : 0));
            words.add(new Word(tokenizer.start(), tokenizer.end(), isWanted));
        }
        return cuts && !words.isEmpty() ? summary(text, words, marks) : passage(text, 0, text.length(), words, marks);
    }

    /** Takes the first passages that have a wanted word in their middle, or else the start of the text. */
    private String summary(String text, List<Word> words, boolean marks) {
        StringBuilder summary = new StringBuilder();
        boolean anyWanted = words.stream().anyMatch(Word::isWanted);
        for (int index = 0, end = 0, taken = 0; index < words.size() && taken < (anyWanted ? fragments : 1); index++) {
            if (index >= end && (words.get(index).isWanted() || !anyWanted)) {
                int start = Math.max(end, index - fragmentWords / 2);
                end = Math.min(words.size(), start + fragmentWords);
                summary.append(passage(
                                text,
                                words.get(start).start(),
                                words.get(end - 1).end(),
                                words.subList(start, end),
                                marks))
                        .append(separator);
                taken++;
            }
        }
        return summary.toString();
    }

    private String passage(String text, int from, int to, List<Word> words, boolean marks) {
        StringBuilder passage = new StringBuilder();
        int copied = from;
        for (Word word : words) {
            if (marks && word.isWanted()) {
                passage.append(text, copied, word.start())
                        .append(open)
                        .append(text, word.start(), word.end())
                        .append(close);
                copied = word.end();
            }
        }
        return passage.append(text, copied, to).toString();
    }

    private static boolean covers(@Nullable List<String> fields, String name) {
        return fields != null && (fields.isEmpty() || fields.contains(name));
    }
}
