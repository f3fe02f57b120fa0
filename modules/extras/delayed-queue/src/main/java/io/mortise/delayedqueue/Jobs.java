package io.mortise.delayedqueue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Reply;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;

/**
 * The jobs of one key, in the order in which they are due. A job's field is two big-endian numbers, so the map's order is
 * the queue's order:
 *
 * <pre>
 * | due time in Unix milliseconds: 8 | number among the jobs with that time: 8 |
 * </pre>
 */
record Jobs(SortedMapValue map) {

    static final DataType TYPE = new DataType("delayed-queue", 1);

    static Jobs of(Call call) {
        return new Jobs(call.keyspace().map(call.key(1), TYPE));
    }

    void add(long dueTime, Bytes job) {
        long earlier = countDue(dueTime);
        boolean isFirst = earlier == 0 || part(earlier - 1, 0) != dueTime;
        map.put(field(dueTime, isFirst ? 0 : part(earlier - 1, 1) + 1), job);
    }

    /** How many jobs are due at that time. */
    long countDue(long time) {
        return map.countBelow(field(time, Long.MAX_VALUE));
    }

    /** When the first job is due. The queue must not be empty. */
    long firstDueTime() {
        return part(0, 0);
    }

    /** Replies with the first job, and then removes it. So a reply that does not fit loses no job. */
    void popFirst(Reply reply) {
        reply.bulkOrNil(map.get(map.field(0)));
        map.removeRange(0, 1);
    }

    private long part(long rank, int index) {
        return ByteBuffer.wrap(map.field(rank).toArray()).getLong(index * Long.BYTES);
    }

    private static Bytes field(long dueTime, long number) {
        return Bytes.wrap(ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(dueTime)
                .putLong(number)
                .array());
    }
}
