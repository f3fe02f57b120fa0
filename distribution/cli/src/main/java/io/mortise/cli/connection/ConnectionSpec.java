package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A server's address, with the login, database and protocol that each new connection sets up. */
public record ConnectionSpec(
        Connector connector,
        ServerAddress endpoint,
        @Nullable Login login,
        int database,
        boolean resp3) {
    public ConnectionSpec at(ServerAddress other) {
        return new ConnectionSpec(connector, other, login, database, resp3);
    }

    public ConnectionSpec as(@Nullable Login other) {
        return new ConnectionSpec(connector, endpoint, other, database, resp3);
    }

    public ConnectionSpec inDatabase(int other) {
        return new ConnectionSpec(connector, endpoint, login, other, resp3);
    }

    public ConnectionSpec withResp3(boolean other) {
        return new ConnectionSpec(connector, endpoint, login, database, other);
    }

    /**
     * Connects. A refused password is only reported, since the server may need none. A refused database is a failure:
     * commands meant for one must never run in another.
     */
    public RespClient open(Console console, Duration replyTimeout) {
        RespClient client = connector.connect(endpoint, replyTimeout);
        try {
            if (login != null) {
                Reply reply = client.call(login.request());
                if (reply.isError()) {
                    console.printError("AUTH failed: " + reply.text());
                }
            }
            if (database != 0) {
                require(client, "SELECT", database);
            }
            if (resp3) {
                require(client, "HELLO", 3);
            }
            return client;
        } catch (UncheckedIOException e) {
            client.close();
            throw new CliException("Could not connect to " + endpoint, e);
        }
    }

    private static void require(RespClient client, String command, int number) {
        Reply reply = client.call(command, number);
        if (reply.isError()) {
            client.close();
            throw new CliException(command + " " + number + " failed: " + reply.text());
        }
    }
}
