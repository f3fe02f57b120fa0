package io.mortise.core.bundle;

import io.mortise.api.Subscription;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A bundle as the owner of what it has registered with the kernel. Safe on any thread. */
public final class Owner {

    private static final Logger LOG = LoggerFactory.getLogger(Owner.class);

    private final Set<Registration> open = new LinkedHashSet<>();
    private boolean stopped;
    private volatile boolean plugin;

    /** Whether the server can do without the bundle, so that a callback which fails may be dropped. */
    public boolean isPlugin() {
        return plugin;
    }

    /** One of the bundle's extensions is about to start. */
    public synchronized void starting(boolean asPlugin) {
        stopped = false;
        plugin = asPlugin;
    }

    /**
     * Returns a subscription that closes the given one once: when it is first closed, or else when the bundle stops.
     *
     * @throws IllegalStateException if the bundle has stopped, after closing the given subscription
     */
    public Subscription own(Subscription subscription) {
        Registration registration = new Registration(subscription);
        synchronized (this) {
            if (!stopped) {
                open.add(registration);
                return registration;
            }
        }
        subscription.close();
        throw new IllegalStateException("The bundle has stopped, and can no longer use the server");
    }

    /** Closes what the bundle has left open. The caller holds no lock. */
    public void stopped() {
        List<Registration> left;
        synchronized (this) {
            stopped = true;
            left = List.copyOf(open);
        }
        for (Registration registration : left) {
            try {
                registration.close();
            } catch (Throwable e) {
                LOG.error("A registration that a bundle left open could not be ended", e);
            }
        }
    }

    private synchronized boolean remove(Registration registration) {
        return open.remove(registration);
    }

    private final class Registration implements Subscription {

        private final Subscription subscription;

        Registration(Subscription subscription) {
            this.subscription = subscription;
        }

        @Override
        public void close() {
            if (remove(this)) {
                subscription.close();
            }
        }
    }
}
