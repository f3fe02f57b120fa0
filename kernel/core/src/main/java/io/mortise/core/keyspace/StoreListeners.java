package io.mortise.core.keyspace;

import io.mortise.api.Subscription;
import io.mortise.api.storage.Storage;
import io.mortise.core.bundle.FailureLog;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells every steward what happens to the stores, even if another throws. */
final class StoreListeners implements Storage.Steward {

    private final FailureLog failures = new FailureLog(StoreListeners.class);
    private final List<Storage.Steward> stewards = new CopyOnWriteArrayList<>();

    Subscription add(Storage.Steward steward) {
        stewards.add(steward);
        return () -> stewards.remove(steward);
    }

    @Override
    public void swapped() {
        for (Storage.Steward steward : stewards) {
            try {
                steward.swapped();
            } catch (Throwable e) {
                failures.failed("Store steward", steward, e);
            }
        }
    }

    @Override
    public boolean closing(boolean torn) {
        boolean kept = true;
        for (Storage.Steward steward : stewards) {
            try {
                kept &= steward.closing(torn);
            } catch (Throwable e) {
                failures.failed("Store steward", steward, e);
                kept = false;
            }
        }
        return kept;
    }
}
