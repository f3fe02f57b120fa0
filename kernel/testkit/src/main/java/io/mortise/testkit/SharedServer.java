package io.mortise.testkit;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server that one test after another uses, and that can be put back as it was at the start. */
public final class SharedServer<T extends TestServer> implements AutoCloseable {
    private final T server;
    private final Map<ByteString, ByteString> firstSettings;

    public SharedServer(T server) {
        this.server = server;
        try (RespClient client = server.connect()) {
            firstSettings = settings(client);
        }
    }

    /** Empties every database, deletes functions, scripts and added users, and undoes any {@code CONFIG SET}. */
    public T reset() {
        try (RespClient client = server.connect()) {
            client.require("FLUSHALL");
            client.require("FUNCTION", "FLUSH");
            client.require("SCRIPT", "FLUSH");
            client.require("ACL", "USERS").leaves().stream()
                    .filter(name -> !name.text().equals("default"))
                    .forEach(name -> client.require("ACL", "DELUSER", name));
            client.require("ACL", "LOG", "RESET");
            Map<ByteString, ByteString> current = settings(client);
            firstSettings.forEach((name, value) -> {
                if (!value.equals(current.get(name))) {
                    client.require("CONFIG", "SET", name, value);
                }
            });
        }
        return server;
    }

    private static Map<ByteString, ByteString> settings(RespClient client) {
        List<ByteString> flat = client.require("CONFIG", "GET", "*").leaves();
        Map<ByteString, ByteString> settings = new HashMap<>();
        for (int index = 0; index < flat.size(); index += 2) {
            settings.put(flat.get(index), flat.get(index + 1));
        }
        return settings;
    }

    @Override
    public void close() {
        server.close();
    }
}
