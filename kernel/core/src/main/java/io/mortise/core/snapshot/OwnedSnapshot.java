package io.mortise.core.snapshot;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.core.bundle.Owner;
import io.mortise.spi.snapshot.KeyVisitor;
import io.mortise.spi.snapshot.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/** A snapshot that ends with its bundle. One that is never walked would keep every later save from beginning. */
final class OwnedSnapshot implements Snapshot {

    private final Snapshot snapshot;
    private final AtomicBoolean walkBegun = new AtomicBoolean();
    private final Subscription registration;
    private volatile boolean walkEnded;

    OwnedSnapshot(Snapshot snapshot, Owner owner) {
        this.snapshot = snapshot;
        this.registration = owner.own(this::abandon);
    }

    @Override
    public long journalPosition() {
        return snapshot.journalPosition();
    }

    @Override
    public long size(int database) {
        return snapshot.size(database);
    }

    @Override
    public long expiringSize(int database) {
        return snapshot.expiringSize(database);
    }

    @Override
    public Map<String, Map<String, Bytes>> states() {
        return snapshot.states();
    }

    @Override
    public boolean walk(KeyVisitor visitor) throws IOException {
        if (walkBegun.getAndSet(true)) {
            return false;
        }
        try {
            return snapshot.walk(visitor);
        } finally {
            walkEnded = true;
            registration.close();
        }
    }

    @Override
    public void cancel() {
        snapshot.cancel();
    }

    /** A cancelled snapshot still has to be walked, to clear its marks. */
    private void abandon() {
        if (walkEnded) {
            return;
        }
        snapshot.cancel();
        try {
            if (!walkBegun.getAndSet(true)) {
                snapshot.walk((database, name, type, value, expiresAt) -> {});
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
