package io.mortise.search;

import io.mortise.api.command.CommandException;
import io.mortise.api.command.Reply;
import io.mortise.search.index.Document;
import io.mortise.search.match.Search;
import io.mortise.search.query.Query;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldType;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One {@code FT.TAGVALS}. The tags come from the documents, so that those of expired and forbidden keys stay out. */
final class TagValues implements IndexQuery {

    private final Field field;
    private final Search search;

    TagValues(QueryContext context) {
        Field named = context.index().schema().field(SearchFamily.text(context.request(), 2));
        if (named == null || named.type() != FieldType.TAG) {
            throw new CommandException(named == null ? "No such field" : "Not a tag field");
        }
        this.field = named;
        this.search = context.newSearch(new Query.All());
    }

    @Override
    public List<?> part() {
        Set<String> tags = new HashSet<>();
        for (Document document : search.find(Long.MAX_VALUE)) {
            search.budget().step();
            Collections.addAll(tags, document.words(field));
        }
        return List.copyOf(tags);
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        Set<String> tags = new TreeSet<>();
        parts.forEach(part -> part.forEach(tag -> tags.add((String) tag)));
        Replies.set(reply, tags);
    }
}
