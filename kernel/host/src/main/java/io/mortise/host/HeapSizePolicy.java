package io.mortise.host;

/**
 * Decides how much of the Java heap should be free, and when G1 should look for garbage among the old objects. G1's own
 * flags give the free room as a fixed share of the heap, which is too little for a small heap or too much for a large one.
 */
final class HeapSizePolicy {

    /** The free room besides the young generation is this share of what is in use, and at least the bytes below. */
    private static final int ROOM_SHARE = 48;

    private static final long LEAST_ROOM = 8 << 20;

    /** While the old objects grow, there is also room for a second of growth, up to this share of their size. */
    private static final int GROWTH_SHARE = 16;

    /** While collections take more of the time than this, the room is doubled, up to half of what is in use. */
    private static final double BUSY_COLLECTOR = 0.1;

    /** While they take less than this, that extra room is halved. */
    private static final double IDLE_COLLECTOR = 0.04;

    /** G1 answers a request with a pending mixed collection before it begins a cycle, and has at most eight of those. */
    private static final int MOST_REQUESTS = 10;

    private final long youngBytes;
    private long extraRoom;
    private long lastUsed;
    private long lastHeap;
    private long mostData;
    private long usedAtRequest;
    private int percentAtRequest;
    private int requestsLeft;
    private boolean dataHasShrunk;

    HeapSizePolicy(long youngBytes) {
        this.youngBytes = youngBytes;
    }

    /**
     * Is called about once a second.
     *
     * @param used the bytes of the old objects, garbage included
     * @param heap the bytes of the heap
     * @param data the bytes of the keys and values
     * @param collectorShare the share of the time since the last call that the collector's pauses took
     */
    Decision decide(long used, long heap, long data, double collectorShare) {
        long leastRoom = Math.max(LEAST_ROOM, used / ROOM_SHARE);
        if (collectorShare > BUSY_COLLECTOR) {
            extraRoom = Math.min(2 * extraRoom + leastRoom, used / 2);
        } else if (collectorShare < IDLE_COLLECTOR) {
            extraRoom = extraRoom > leastRoom ? extraRoom / 2 : 0;
        }
        long room = leastRoom + extraRoom;
        long growth = Math.min(Math.max(0, used - lastUsed), used / GROWTH_SHARE);
        long wanted = youngBytes + room + growth;
        int percent = (int) Math.min(90, Math.ceil(100.0 * wanted / (used + wanted)));
        // The first cycle after a large delete often finds the data still reachable, through objects that have just
        // died.
        boolean answered = heap < lastHeap || (heap > lastHeap && !dataHasShrunk);
        requestsLeft = answered ? 0 : Math.max(0, requestsLeft - 1);
        dataHasShrunk &= requestsLeft > 0;
        lastUsed = used;
        lastHeap = heap;
        mostData = Math.max(mostData, data);

        boolean misfits = heap - used < youngBytes || heap - used > wanted + room + heap / 100;
        // The heap's least and largest size can keep it from fitting, and another cycle would not change that.
        boolean changed = percent != percentAtRequest || Math.abs(used - usedAtRequest) > LEAST_ROOM;
        boolean shrunk = mostData - data > 2 * leastRoom;
        if ((misfits && changed) || shrunk) {
            dataHasShrunk |= shrunk;
            usedAtRequest = used;
            percentAtRequest = percent;
            mostData = data;
            requestsLeft = MOST_REQUESTS;
        }
        return new Decision(percent, requestsLeft > 0);
    }

    /** G1 resizes the heap to have that percentage free at the end of a concurrent cycle's marking. */
    record Decision(int freePercent, boolean requestsCycle) {}
}
