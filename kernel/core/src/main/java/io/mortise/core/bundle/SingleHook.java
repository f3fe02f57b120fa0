package io.mortise.core.bundle;

import io.mortise.api.Subscription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A hook that takes one value, such as the router. The newest value is in force, and the one before it when that ends. */
public final class SingleHook<T> {

    private final Consumer<@Nullable T> install;
    private final List<T> values = new ArrayList<>();
    private final Map<Owner, Subscription> setBy = new HashMap<>();

    /** After each change the action is given the value in force, or null if there is none. */
    public SingleHook(Consumer<@Nullable T> install) {
        this.install = install;
    }

    /** Puts the value in force until the subscription is closed, or the owner stops. */
    public synchronized Subscription add(Owner owner, T value) {
        values.add(value);
        installNewest();
        return owner.own(() -> remove(owner, value));
    }

    /** Like {@link #add}, in place of the value that the owner set last. Null only ends that one. */
    public synchronized void set(Owner owner, @Nullable T value) {
        Subscription last = setBy.get(owner);
        Subscription next = value == null ? null : add(owner, value);
        if (last != null) {
            last.close();
        }
        if (next != null) {
            setBy.put(owner, next);
        }
        installNewest();
    }

    private synchronized void remove(Owner owner, T value) {
        setBy.remove(owner);
        values.remove(value);
        installNewest();
    }

    private void installNewest() {
        install.accept(values.isEmpty() ? null : values.get(values.size() - 1));
    }
}
