package io.mortise.api;

/** A registration that lasts until it is closed. An extension closes its own in {@link Extension#stop()}. */
public interface Subscription extends AutoCloseable {

    @Override
    void close();
}
