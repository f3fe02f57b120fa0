package io.mortise.core.store;

import io.mortise.api.Subscription;
import io.mortise.core.bundle.FailureLog;
import io.mortise.spi.storage.Storage;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Tells every listener what happens to the stores, even if another throws. */
public final class StoreListeners implements Storage.StoreListener {

    private final FailureLog failures = new FailureLog(StoreListeners.class);
    private final List<Storage.StoreListener> listeners = new CopyOnWriteArrayList<>();

    public Subscription add(Storage.StoreListener listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    @Override
    public void swapped() {
        for (Storage.StoreListener listener : listeners) {
            try {
                listener.swapped();
            } catch (Throwable e) {
                failures.failed("Store listener", listener, e);
            }
        }
    }

    @Override
    public boolean closing(boolean torn) {
        boolean kept = true;
        for (Storage.StoreListener listener : listeners) {
            try {
                kept &= listener.closing(torn);
            } catch (Throwable e) {
                failures.failed("Store listener", listener, e);
                kept = false;
            }
        }
        return kept;
    }
}
