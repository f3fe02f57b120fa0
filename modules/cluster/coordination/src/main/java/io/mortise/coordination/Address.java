package io.mortise.coordination;

/**
 * Where a member's bus is reached.
 *
 * @param host a name or an IP address
 */
public record Address(String host, int port) {

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
