package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import java.util.HashSet;
import java.util.Set;

/** Keeps nothing of a value but the names of its elements, to find one that appears twice. */
class ValueChecker implements ValueSink {

    private Set<Bytes> names = new HashSet<>();
    private boolean hasElements;

    /** Turns to the next value. */
    final void reset() {
        if (!names.isEmpty()) {
            names = new HashSet<>();
        }
        hasElements = false;
    }

    /** Whether a list, set, sorted set or hash had any element. */
    final boolean hasElements() {
        return hasElements;
    }

    @Override
    public void string(Bytes value) {}

    @Override
    public void element(Bytes element) {
        hasElements = true;
    }

    @Override
    public boolean member(Bytes member) {
        hasElements = true;
        return names.add(member.copy());
    }

    @Override
    public boolean scored(Bytes member, double score) {
        return member(member);
    }

    @Override
    public boolean field(Bytes field, Bytes value, long expiresAt) {
        return member(field);
    }
}
