package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;

/** Where a server listens. */
public sealed interface ServerAddress {
    /** A host's name or address, and a port. */
    record Tcp(String host, int port) implements ServerAddress {
        public Tcp {
            if (port < 0 || port > 65_535) {
                throw new CliException("Invalid server port: " + port);
            }
        }

        /** Reads {@code host:port}. An IPv6 address may be in brackets. */
        public static Tcp parse(String text) {
            if (!text.matches(".*:\\d{1,5}")) {
                throw new CliException("Invalid address '" + text + "': expected host:port");
            }
            int colon = text.lastIndexOf(':');
            String host = text.substring(0, colon).replaceFirst("^\\[(.*)]$", "$1");
            return new Tcp(host, Integer.parseInt(text.substring(colon + 1)));
        }

        /** A server that does not know its own name leaves it out. It is then the one by which it was reached. */
        public Tcp orOnHostOf(ServerAddress source) {
            return (host.isEmpty() || host.equals("?")) && source instanceof Tcp tcp ? new Tcp(tcp.host, port) : this;
        }

        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** A Unix socket. */
    record Unix(String path) implements ServerAddress {
        @Override
        public String toString() {
            return path;
        }
    }
}
