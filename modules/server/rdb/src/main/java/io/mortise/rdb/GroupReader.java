package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamConsumer;
import java.io.IOException;

/**
 * Reads the pending entries and the consumers of one group, and keeps none of them.
 *
 * <pre>
 * count (id delivered-at deliveries)...  count (name seen-at active-at count id...)...  count released-id...
 * </pre>
 *
 * Only {@link RdbEncoding#STREAM_5} has the released entries.
 */
final class GroupReader {

    private static final long UNREAD = -1;

    private final RdbInput input;
    private final boolean hasActiveTimes;
    private long deliveriesLeft;
    private long consumersLeft = UNREAD;
    private long claimsLeft;
    private long releasesLeft;
    private long unclaimed;
    private Bytes consumer = Bytes.EMPTY;

    GroupReader(RdbInput input, boolean hasActiveTimes, boolean hasReleases) throws IOException {
        this.input = input;
        this.hasActiveTimes = hasActiveTimes;
        this.deliveriesLeft = input.length();
        this.unclaimed = deliveriesLeft;
        this.releasesLeft = hasReleases ? UNREAD : 0;
    }

    /** Reads one item, or returns false at the end. */
    boolean advance(ValueSink sink) throws IOException {
        if (deliveriesLeft > 0) {
            delivery(sink);
        } else if (consumersLeft == UNREAD) {
            consumersLeft = input.length();
        } else if (claimsLeft > 0) {
            claim(sink);
        } else if (consumersLeft > 0) {
            consumer(sink);
        } else if (releasesLeft == UNREAD) {
            releasesLeft = input.length();
        } else if (releasesLeft > 0) {
            release(sink);
        } else {
            return false;
        }
        return true;
    }

    boolean isAllClaimed() {
        return unclaimed == 0;
    }

    private void delivery(ValueSink sink) throws IOException {
        boolean added = sink.delivery(StreamReader.rawId(input), Math.max(0, input.signed(Long.BYTES)), input.count());
        input.check(added, "A pending entry appears twice");
        deliveriesLeft--;
    }

    private void consumer(ValueSink sink) throws IOException {
        consumer = input.string();
        long seenAt = input.signed(Long.BYTES);
        long activeAt = hasActiveTimes ? input.signed(Long.BYTES) : seenAt;
        input.check(sink.consumer(new StreamConsumer(consumer, seenAt, activeAt)), "A consumer appears twice");
        claimsLeft = input.length();
        consumersLeft--;
    }

    private void claim(ValueSink sink) throws IOException {
        input.check(sink.claim(StreamReader.rawId(input), consumer), "A consumer owns an entry that is not pending");
        claimsLeft--;
        unclaimed--;
    }

    private void release(ValueSink sink) throws IOException {
        input.check(sink.release(StreamReader.rawId(input)), "A released entry is not pending, or has a consumer");
        releasesLeft--;
        unclaimed--;
    }
}
