package io.mortise.distribution.fault;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * The reads of lists, against the history of the writes.
 *
 * @param stale reads that missed a value which had been acknowledged before they began
 * @param dirty reads that showed a value which is in no list in the end
 */
public record ReadAudit(long reads, long stale, long dirty) {

    /** Looks for the list's last acknowledged value, reads its last element, and records both. An error is no read. */
    public static void read(
            History history, ProxiedNode server, String key, Function<List<Request>, List<Reply>> pipeline) {
        Duration began = history.now();
        Optional<String> expected = history.lastAcknowledged(key);
        if (expected.isEmpty()) {
            return;
        }
        List<Reply> replies = pipeline.apply(
                List.of(Request.of("LPOS", key, expected.get(), "RANK", -1), Request.of("LINDEX", key, -1)));
        if (replies.get(0) instanceof Reply.Absent) {
            history.record("reader", server, key, expected.get(), began, History.Outcome.MISSED);
        } else if (replies.stream().noneMatch(reply -> reply.isError() || reply instanceof Reply.Absent)) {
            history.record("reader", server, key, replies.get(1).text(), began, History.Outcome.SEEN);
        }
    }

    /** @param kept the values that the lists hold in the end */
    public static ReadAudit of(History history, Set<String> kept) {
        List<History.Operation> all = history.operations();
        long stale = all.stream()
                .filter(read -> read.outcome() == History.Outcome.MISSED)
                .count();
        List<History.Operation> seen = all.stream()
                .filter(read -> read.outcome() == History.Outcome.SEEN)
                .toList();
        return new ReadAudit(
                stale + seen.size(),
                stale,
                seen.stream().filter(read -> !kept.contains(read.value())).count());
    }

    /** Whether there were reads, and all were right. */
    public boolean isClean() {
        return reads > 0 && stale == 0 && dirty == 0;
    }
}
