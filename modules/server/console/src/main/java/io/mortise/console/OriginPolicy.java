package io.mortise.console;

import io.netty.util.NetUtil;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps other web sites from using the console through an operator's browser, even when the server has no password.
 *
 * <p>Any page may open a WebSocket to any address, but the browser then names that page's origin. So the origin has to
 * be the console's own. A site can also point its own DNS name at this server, and so become that origin. So the host
 * has to be one that no stranger's DNS server controls: an IP address, {@code localhost}, or a configured name.
 */
final class OriginPolicy {

    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[[0-9a-fA-F:.]+]|[\\w.-]+)(?::\\d{1,5})?");

    private final Supplier<List<String>> hostNames;

    OriginPolicy(Supplier<List<String>> hostNames) {
        this.hostNames = hostNames;
    }

    /** Whether a request with this {@code Host} header may be answered. */
    boolean allowsHost(String host) {
        String name = nameIn(host);
        return name.equalsIgnoreCase("localhost")
                || NetUtil.isValidIpV4Address(name)
                || NetUtil.isValidIpV6Address(name)
                || isConfigured(name);
    }

    /** Whether the page at this origin may open a session. A configured name may be that of a proxy which adds TLS. */
    boolean allowsOrigin(String origin, String host, boolean encrypted) {
        return origin.equalsIgnoreCase("https://" + host)
                ? encrypted || isConfigured(nameIn(host))
                : !encrypted && origin.equalsIgnoreCase("http://" + host);
    }

    private boolean isConfigured(String name) {
        return !name.isEmpty() && hostNames.get().stream().anyMatch(name::equalsIgnoreCase);
    }

    private static String nameIn(String host) {
        Matcher parts = HOST_AND_PORT.matcher(host);
        return parts.matches() ? parts.group(1) : "";
    }
}
