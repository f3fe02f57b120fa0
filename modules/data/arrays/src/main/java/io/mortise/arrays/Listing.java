package io.mortise.arrays;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import java.util.function.Predicate;

/** Writes the reply of {@code ARSCAN} or {@code ARGREP}: the indexes of the elements that pass a test, or pairs with their values. */
final class Listing implements SparseArray.ElementVisitor {

    private final Reply reply;
    private final Predicate<Bytes> test;
    private final long limit;
    private final boolean withValues;
    private long listed;

    Listing(Reply reply, Predicate<Bytes> test, long limit, boolean withValues) {
        this.reply = reply;
        this.test = test;
        this.limit = limit;
        this.withValues = withValues;
    }

    void write(SparseArray array, long start, long end) {
        int begun = reply.begin();
        array.visit(start, end, this);
        reply.endArray(begun, listed);
    }

    @Override
    public boolean visit(long index, Bytes value) {
        if (!test.test(value)) {
            return true;
        }
        if (withValues) {
            reply.array(2);
        }
        Indexes.reply(reply, index);
        if (withValues) {
            reply.bulk(value);
        }
        return ++listed < limit;
    }
}
