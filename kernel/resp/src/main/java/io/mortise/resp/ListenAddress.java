package io.mortise.resp;

import io.netty.channel.socket.SocketProtocolFamily;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;

/**
 * One address in the {@code bind} setting.
 *
 * @param host a name or an address; {@code *} is every IPv4 address, and {@code ::*} every IPv6 one
 * @param optional whether the text starts with a hyphen, so that the server starts even if the machine lacks the address
 */
record ListenAddress(String host, boolean optional) {

    static ListenAddress parse(String text) {
        boolean optional = text.startsWith("-");
        return new ListenAddress(optional ? text.substring(1) : text, optional);
    }

    InetAddress resolve() throws UnknownHostException {
        return InetAddress.getByName(
                switch (host) {
                    case "*" -> "0.0.0.0";
                    case "::*" -> "::";
                    default -> host;
                });
    }

    /** Whether it stands for every address of the family. A name that cannot be resolved does not. */
    boolean isWildcard(SocketProtocolFamily family) {
        try {
            return isWildcard(resolve(), family);
        } catch (UnknownHostException reportedWhenListening) {
            return false;
        }
    }

    static boolean isWildcard(InetAddress address, SocketProtocolFamily family) {
        return address.isAnyLocalAddress() && familyOf(address) == family;
    }

    static SocketProtocolFamily familyOf(InetAddress address) {
        return address instanceof Inet6Address ? SocketProtocolFamily.INET6 : SocketProtocolFamily.INET;
    }
}
