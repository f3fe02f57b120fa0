package io.mortise.distribution.benchmark;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Ready-made requests in native memory, so that sending them costs the client no more than the system call. */
final class RequestTape {

    private static final int MOST_BYTES = 256 << 20;
    private static final int LEAST_REQUESTS = 64_000;
    private static final int MOST_REQUESTS = 2_000_000;

    /** Room for the traffic that passes {@link #MOST_BYTES}. */
    private static final int LAST_BYTES = 2 << 20;

    private final ByteBuffer bytes;

    /** Where each request starts, and then where the last one ends. */
    private final int[] offsets;

    /** Records about one request for each key, the same ones every time. */
    RequestTape(Traffic traffic, int keySpace) {
        RandomGenerator random = new SplittableRandom(1);
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        IntStream.Builder ends = IntStream.builder().add(0);
        int wanted = Math.min(Math.max(keySpace, LEAST_REQUESTS), MOST_REQUESTS);
        for (int count = 0; count < wanted && wire.size() < MOST_BYTES - LAST_BYTES; ) {
            for (byte[] request : traffic.next(random, keySpace)) {
                wire.writeBytes(request);
                ends.add(wire.size());
                count++;
            }
        }
        offsets = ends.build().toArray();
        bytes = ByteBuffer.allocateDirect(wire.size()).put(wire.toByteArray()).flip();
    }

    int size() {
        return offsets.length - 1;
    }

    /** A view of the tape for one connection, to be moved with {@link #select}. */
    ByteBuffer newView() {
        return bytes.duplicate().limit(0);
    }

    /** Makes the view hold that many requests from the first on. */
    void select(ByteBuffer view, int first, int count) {
        view.limit(offsets[first + count]).position(offsets[first]);
    }
}
