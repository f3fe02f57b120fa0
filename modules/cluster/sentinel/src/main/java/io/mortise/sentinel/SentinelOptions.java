package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The options of the whole sentinel. Any thread may read them. */
final class SentinelOptions {

    /** The bus listens this far above the client port. */
    static final int BUS_OFFSET = 10_000;

    static final int LAST_PORT = 65_535;

    /** The only option that {@code SENTINEL CONFIG SET} cannot change. */
    static final String DENY_SCRIPTS = "deny-scripts-reconfig";

    private static final Pattern IP = Pattern.compile(
            "((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)|[\\p{XDigit}.]*:[\\p{XDigit}:.]+(%\\w+)?");
    private static final Pattern HOST = Pattern.compile("[\\w.:%-]{1,255}");

    volatile boolean resolveHostnames;
    volatile boolean announceHostnames;
    volatile boolean denyScripts = true;
    volatile String announceIp = "";
    volatile int announcePort;
    volatile String user = "";
    volatile String password = "";

    /** Returns false if there is no such option. */
    boolean set(String name, String value) {
        switch (name) {
            case "resolve-hostnames" -> resolveHostnames = InvalidConfigException.yesOrNo(value);
            case "announce-hostnames" -> announceHostnames = InvalidConfigException.yesOrNo(value);
            case DENY_SCRIPTS -> denyScripts = InvalidConfigException.yesOrNo(value);
            case "announce-ip" -> announceIp = value.isEmpty() ? value : host(value);
            case "announce-port" ->
                announcePort = (int) InvalidConfigException.number(value, 0, LAST_PORT - BUS_OFFSET);
            case "sentinel-user" -> user = value;
            case "sentinel-pass" -> password = value;
            default -> {
                return false;
            }
        }
        return true;
    }

    /** The bus address of the sentinel whose clients connect to the given address. */
    static Address busOf(Address address) {
        return new Address(address.host(), address.port() + BUS_OFFSET);
    }

    Map<String, String> all() {
        Map<String, String> all = new LinkedHashMap<>();
        all.put("resolve-hostnames", resolveHostnames ? "yes" : "no");
        all.put("announce-hostnames", announceHostnames ? "yes" : "no");
        all.put("announce-ip", announceIp);
        all.put("announce-port", Integer.toString(announcePort));
        all.put("sentinel-user", user);
        all.put("sentinel-pass", password);
        all.put(DENY_SCRIPTS, denyScripts ? "yes" : "no");
        return all;
    }

    /** A server's address in the form that clients are told. It may block on a DNS lookup. */
    Address address(String host, String port) {
        int number = (int) InvalidConfigException.number(port, 1, LAST_PORT);
        if (IP.matcher(host(host)).matches() || (resolveHostnames && announceHostnames)) {
            return new Address(host, number);
        }
        if (!resolveHostnames) {
            throw new InvalidConfigException(
                    "'" + host + "' is no IP address, and 'sentinel resolve-hostnames' is off");
        }
        try {
            return new Address(InetAddress.getByName(host).getHostAddress(), number);
        } catch (UnknownHostException e) {
            throw new InvalidConfigException("cannot resolve '" + host + "'");
        }
    }

    /** A host goes into events and hellos, where spaces and commas separate the fields. */
    static String host(String argument) {
        if (!HOST.matcher(argument).matches()) {
            throw new InvalidConfigException("'" + argument + "' is no host name or IP address");
        }
        return argument;
    }
}
