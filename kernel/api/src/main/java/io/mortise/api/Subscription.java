package io.mortise.api;

/**
 * A registration, such as a listener's, that lasts until it is closed. Close your subscriptions in
 * {@link Extension#stop()}. The kernel closes any that are still open when their bundle is unloaded. A second
 * {@code close} does nothing.
 */
public interface Subscription extends AutoCloseable {

    @Override
    void close();
}
