package io.mortise.search.match;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.net.Shards;
import io.mortise.search.index.Document;
import java.util.BitSet;
import java.util.List;

/**
 * The keys for which a shard answers another node's query: those in some slots that fit the patterns of the client's user. A slot
 * that is moving, or that begins to move, drops out. The other node then asks for it again.
 */
public final class ShardScope {

    private static final Bytes ANY_KEY = Bytes.of("*");

    private final Shards shards;
    private final BitSet slots;
    private final List<Bytes> patterns;
    private boolean hasLostKey;

    public ShardScope(Shards shards, BitSet slots, List<Bytes> patterns) {
        this.shards = shards;
        this.slots = slots;
        this.patterns = patterns;
    }

    /** The slots that are left. The caller must not change the result. */
    public BitSet slots() {
        return slots;
    }

    /** Drops the slots whose keys are not all here now. */
    public void narrow() {
        slots.and(shards.servedSlots());
        hasLostKey = false;
    }

    /** Whether a key that was found has left with its slot since the last {@link #narrow}. The results then lack that key. */
    public boolean hasLostKey() {
        return hasLostKey;
    }

    public boolean permits(Bytes key) {
        for (Bytes pattern : patterns) {
            if (pattern.equals(ANY_KEY) || Glob.matches(pattern, key)) {
                return true;
            }
        }
        return false;
    }

    public boolean covers(Document document) {
        return slots.get(document.slot()) && permits(document.key());
    }

    /** Whether it covers every document of those slots, so that none has to be checked. */
    public boolean coversAll(BitSet occupied) {
        BitSet outside = (BitSet) occupied.clone();
        outside.andNot(slots);
        return outside.isEmpty() && patterns.contains(ANY_KEY);
    }

    void noteMissing(Document document) {
        hasLostKey |= !shards.servedSlots().get(document.slot());
    }
}
