package io.mortise.search;

import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.expression.Values;
import io.mortise.search.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the values of rows and reports. */
final class Replies {

    private Replies() {}

    static void set(Reply reply, Collection<String> members) {
        reply.set(members.size());
        members.forEach(member -> reply.bulk(Text.encode(member)));
    }

    /** Writes names and values that come in turn as a map. */
    static void pairs(Reply reply, List<? extends @Nullable Object> pairs) {
        reply.map(pairs.size() / 2);
        pairs.forEach(value -> value(reply, value));
    }

    /** A double becomes a string in both protocols, as in the rows of Redis. */
    static void value(Reply reply, @Nullable Object value) {
        if (value == null) {
            reply.nil();
        } else if (value instanceof List<?> list) {
            reply.array(list.size());
            list.forEach(element -> value(reply, element));
        } else {
            reply.bulk(Text.encode(Values.toText(value)));
        }
    }

    /** Writes the map that holds a query's results in RESP3. */
    static <T> void results(Reply reply, long total, List<T> results, Consumer<T> writer) {
        reply.map(5);
        reply.status("attributes");
        reply.array(0);
        reply.status("format");
        reply.status("STRING");
        reply.status("results");
        reply.array(results.size());
        results.forEach(writer);
        reply.status("total_results");
        reply.integer(total);
        reply.status("warning");
        reply.array(0);
    }

    static void page(Reply reply, Cursors.Page page) {
        reply.array(2);
        rows(reply, page.total(), page.rows());
        reply.integer(page.next());
    }

    static void rows(Reply reply, long total, List<List<@Nullable Object>> rows) {
        if (reply.protocol() == Protocol.RESP2) {
            reply.array(1L + rows.size());
            reply.integer(total);
            rows.forEach(row -> pairs(reply, row));
            return;
        }
        results(reply, total, rows, row -> {
            reply.map(2);
            reply.status("extra_attributes");
            pairs(reply, row);
            reply.status("values");
            reply.array(0);
        });
    }
}
