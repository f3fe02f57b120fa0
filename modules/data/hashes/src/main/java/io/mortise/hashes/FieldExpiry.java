package io.mortise.hashes;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;

/** Applies one expiry time to fields of the request's hash, and raises the matching keyspace event. */
final class FieldExpiry {
    private final Call call;
    private final HashValue hash;
    private final long time;
    private boolean changed;

    /** The time may also be {@link Expiry#NEVER} or {@link Expiry#KEEP}. */
    FieldExpiry(Call call, HashValue hash, long time) {
        this.call = call;
        this.hash = hash;
        this.time = time;
    }

    /** Whether the time is not in the future, so that fields are deleted at once. */
    boolean deletes() {
        return time >= 0 && call.isPast(time);
    }

    /** Applies the time to a field that exists. */
    void applyTo(Bytes field) {
        if (deletes()) {
            changed |= hash.remove(field);
        } else if (time >= 0 || (time == Expiry.NEVER && hash.expiresAt(field) != Expiry.NEVER)) {
            hash.expireAt(field, time);
            changed = true;
        }
    }

    void announce() {
        if (changed) {
            call.keyspace().announce(call.key(1), EventClass.HASH, event());
        }
    }

    /** The name of the event for a field that was changed. */
    String event() {
        if (time == Expiry.NEVER) {
            return "hpersist";
        }
        return deletes() ? "hdel" : "hexpire";
    }
}
