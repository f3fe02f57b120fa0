package io.mortise.core.dispatch;

import io.mortise.api.cluster.Routing;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.Key;

/** Finds the one hash slot of a request. */
final class Slots {

    /** The request has no keys, and can run on any node. */
    static final int NONE = -1;

    /** Its keys lie in different slots. */
    static final int SEVERAL = -2;

    private Slots() {}

    /** The slot of a well-formed request, {@link #NONE} or {@link #SEVERAL}. */
    static int of(Request request, Routing routing) {
        int slot = NONE;
        for (int position = 1; position < request.keyLimit(); position++) {
            Key key = request.keyAt(position);
            if (key != null) {
                slot = join(slot, key.slot());
            }
        }
        return slot == NONE && request.route().command().has(Flag.PUBSUB) ? ofChannels(request, routing) : slot;
    }

    static int join(int one, int other) {
        return one == NONE || one == other ? other : other == NONE ? one : SEVERAL;
    }

    /** Shard channels are declared like keys, but are none. */
    private static int ofChannels(Request request, Routing routing) {
        int[] slot = {NONE};
        for (KeySpec spec : request.route().command().keySpecs()) {
            spec.find()
                    .from(
                            spec.begin().start(request),
                            request,
                            position -> slot[0] = join(slot[0], routing.slotOf(request.bytes(position))));
        }
        return slot[0];
    }
}
