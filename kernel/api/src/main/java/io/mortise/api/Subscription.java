package io.mortise.api;

/**
 * A registration that lasts until it is closed. An extension closes its own in {@link Extension#stop()}; the kernel ends
 * those that are still open when their bundle leaves. Closing one a second time does nothing.
 */
public interface Subscription extends AutoCloseable {

    @Override
    void close();
}
