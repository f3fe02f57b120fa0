package io.mortise.cluster;

import io.mortise.cluster.topology.Codec;
import io.mortise.cluster.topology.SlotSet;
import java.util.List;
import java.util.Set;

/** What nodes say to each other directly. The names and components are the form on the wire; see {@link Codec}. */
public sealed interface Message {

    /** Is that node there? */
    record Ping(String node) implements Message {}

    /**
     * It is.
     *
     * @param epoch that of the asker's shard as far as this node knows, or {@link #STRANGER}
     * @param serves whether this node serves as a primary
     */
    record Pong(long epoch, boolean serves, long offset) implements Message {
        static final long STRANGER = Long.MAX_VALUE;
    }

    /** Either side of {@code CLUSTER MEET}, with the slots and nodes of its whole cluster. */
    record Meet(String node, boolean lone, SlotSet slots, Set<String> members) implements Message {}

    /** A published message. */
    record Publish(boolean sharded, byte[] channel, byte[] payload) implements Message {}

    /** A request that may take a while, and is therefore answered by a {@link Result} of its own. */
    record Errand(long number, Message request) implements Message {}

    /** How an {@link Errand} has ended. */
    record Result(long number, Message answer) implements Message {}

    /** The primary is to stop writing, so that the asker can take over with nothing left behind. */
    record Yield() implements Message {}

    /** The owner is to make sure that it has no key of the slot, and never will. The answer has its mark's stamp. */
    record Vacate(int slot, String target) implements Message {}

    /** The target of a move is to drop its copies of keys that the source still holds. */
    record Purge(Ticket ticket, long targetEpoch, List<byte[]> keys) implements Message {}

    /** The request was carried out. */
    record Done(long value) implements Message {}

    /** It was not; the text is the error reply. */
    record Refused(String error) implements Message {}

    /**
     * Orders the attempts to put keys of a moving slot on its target, or to take them off.
     *
     * @param epoch the source's
     * @param target the shard that the slot moves to
     */
    record Ticket(int slot, long epoch, long number, String target) {}
}
