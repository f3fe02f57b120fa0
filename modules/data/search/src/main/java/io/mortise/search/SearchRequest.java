package io.mortise.search;

import io.mortise.search.query.QueryOptions;
import io.mortise.search.text.ArgumentReader;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options of {@code FT.SEARCH} that choose, order and shape its results. */
final class SearchRequest {

    final Highlighter highlighter = new Highlighter();
    boolean withContent = true;
    boolean withScores;
    boolean withPayloads;
    boolean withSortKeys;
    int offset;
    int count = 10;

    @Nullable
    String sortBy;

    boolean descending;

    /** The fields to return by their names in the reply, or null for all. */
    @Nullable
    Map<String, String> returned;

    SearchRequest(ArgumentReader reader, QueryOptions options) {
        while (reader.hasNext()) {
            String option = reader.keyword();
            switch (option) {
                case "NOCONTENT" -> withContent = false;
                case "WITHSCORES" -> withScores = true;
                case "WITHPAYLOADS" -> withPayloads = true;
                case "WITHSORTKEYS" -> withSortKeys = true;
                case "WITHCOUNT", "WITHOUTCOUNT" -> {} // The count is always exact.
                case "HIGHLIGHT" -> highlighter.readHighlight(reader);
                case "SUMMARIZE" -> highlighter.readSummarize(reader);
                case "RETURN" -> readReturned(reader.group());
                case "SORTBY" -> {
                    String name = reader.text();
                    sortBy = name.startsWith("@") ? name.substring(1) : name;
                    descending = !reader.accept("ASC") && reader.accept("DESC");
                }
                case "LIMIT" -> {
                    offset = reader.count();
                    count = reader.count();
                }
                default -> options.read(option, reader);
            }
        }
    }

    private void readReturned(ArgumentReader names) {
        withContent &= names.hasNext();
        returned = returned == null ? new LinkedHashMap<>() : returned;
        while (names.hasNext()) {
            String name = names.text();
            returned.put(names.accept("AS") ? names.text() : name, name);
        }
    }
}
