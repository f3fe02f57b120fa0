package io.mortise.console;

import io.netty.channel.Channel;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the connections that have no session, to which {@code maxclients} and {@code timeout} do not apply. A new one
 * beyond the limit closes the one that has waited longest, so stalled clients cannot lock others out. It is used on the
 * console's thread alone.
 */
final class HttpConnections {

    static final int LIMIT = 128;

    private static final long IDLE_SECONDS = 30;

    /** Each connection's timeout, the earliest first. */
    private final Map<Channel, Future<?>> timeouts = new LinkedHashMap<>();

    /** Gives the connection time for one more request. */
    void renew(Channel channel) {
        remove(channel);
        if (timeouts.size() == LIMIT) {
            close(timeouts.keySet().iterator().next());
        }
        timeouts.put(channel, channel.eventLoop().schedule(() -> close(channel), IDLE_SECONDS, TimeUnit.SECONDS));
    }

    /** The connection has closed, or has a session now. */
    void remove(Channel channel) {
        Future<?> timeout = timeouts.remove(channel);
        if (timeout != null) {
            timeout.cancel(false);
        }
    }

    private void close(Channel channel) {
        remove(channel);
        Future<?> unused = channel.close();
    }
}
