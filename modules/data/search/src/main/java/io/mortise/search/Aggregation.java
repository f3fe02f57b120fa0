package io.mortise.search;

import io.mortise.api.command.Reply;
import io.mortise.search.aggregate.Pipeline;
import io.mortise.search.match.Search;
import io.mortise.search.text.ArgumentReader;
import java.util.List;

/** One {@code FT.AGGREGATE}. Its cursor, if it has one, stays on the client's node. */
final class Aggregation implements IndexQuery {

    private final QueryContext context;
    private final Pipeline pipeline = new Pipeline();
    private final Search search;
    private boolean withCursor;
    private int count = Cursors.DEFAULT_COUNT;
    private int idleMillis = Cursors.MAX_IDLE_MILLIS;

    Aggregation(QueryContext context) {
        this.context = context;
        for (ArgumentReader reader = context.optionReader(); reader.hasNext(); ) {
            String option = reader.keyword();
            if (option.equals("WITHCURSOR")) {
                withCursor = true;
            } else if (withCursor && option.equals("COUNT")) {
                count = reader.integer(1, Integer.MAX_VALUE);
            } else if (withCursor && option.equals("MAXIDLE")) {
                idleMillis = Math.min(reader.count(), Cursors.MAX_IDLE_MILLIS);
            } else if (!option.equals("WITHCOUNT")
                    && !option.equals("WITHOUTCOUNT")
                    && !pipeline.read(option, reader)) {
                context.options().read(option, reader);
            }
        }
        this.search = context.newSearch(context.parseQuery());
    }

    @Override
    public void answer(Reply reply) {
        write(pipeline.run(search), reply);
    }

    @Override
    public List<?> part() {
        return pipeline.runOnShard(search);
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        write(pipeline.combine(search, parts), reply);
    }

    private void write(Pipeline.Result result, Reply reply) {
        if (withCursor) {
            Replies.page(
                    reply,
                    context.index()
                            .cursors()
                            .start(result, count, idleMillis, context.call().now()));
        } else {
            Replies.rows(reply, result.total(), result.rows());
        }
    }
}
