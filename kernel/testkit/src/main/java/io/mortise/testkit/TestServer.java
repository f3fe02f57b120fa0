package io.mortise.testkit;

import io.mortise.client.RespClient;

/** A server on a loopback port, in a process of its own or in the test's JVM. */
public interface TestServer extends AutoCloseable {
    /** Returns the loopback port. */
    int port();

    /** Opens a connection, which the caller closes. */
    default RespClient connect() {
        return RespClient.connect(port());
    }

    /** Returns one field of {@code INFO}, and fails if the section lacks it. */
    default String info(String section, String field) {
        try (RespClient client = connect()) {
            return client.require("INFO", section)
                    .text()
                    .lines()
                    .filter(line -> line.startsWith(field + ":"))
                    .map(line -> line.substring(field.length() + 1))
                    .findFirst()
                    .orElseThrow(() -> new IllegalStateException("INFO " + section + " has no " + field));
        }
    }

    @Override
    void close();
}
