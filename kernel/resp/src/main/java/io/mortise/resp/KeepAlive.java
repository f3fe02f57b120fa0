package io.mortise.resp;

import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollChannelOption;

/** Enables TCP keep-alive. Only epoll can set the intervals; with other transports the operating system's apply. */
final class KeepAlive {

    private static final int PROBES = 3;

    /** The longest idle time that Linux accepts. */
    private static final int MAX_SECONDS = Short.MAX_VALUE;

    private KeepAlive() {}

    /** The first probe goes out after that many seconds, and a dead peer is given up after twice as many. */
    static void apply(Channel channel, long seconds) {
        ChannelConfig config = channel.config();
        int idle = (int) Math.min(seconds, MAX_SECONDS);
        if (idle > 0) {
            config.setOption(ChannelOption.SO_KEEPALIVE, true);
            config.setOption(EpollChannelOption.TCP_KEEPIDLE, idle);
            config.setOption(EpollChannelOption.TCP_KEEPINTVL, Math.max(1, idle / PROBES));
            config.setOption(EpollChannelOption.TCP_KEEPCNT, PROBES);
        }
    }
}
