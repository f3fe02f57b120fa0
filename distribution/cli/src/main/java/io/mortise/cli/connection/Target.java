package io.mortise.cli.connection;

import io.mortise.cli.console.Console;
import io.mortise.cli.console.Failure;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A server, and the state that a new connection to it is brought into. */
public record Target(
        Dialer dialer, Endpoint endpoint, @Nullable Login login, int database, boolean resp3) {
    public Target at(Endpoint other) {
        return new Target(dialer, other, login, database, resp3);
    }

    public Target as(@Nullable Login other) {
        return new Target(dialer, endpoint, other, database, resp3);
    }

    public Target inDatabase(int other) {
        return new Target(dialer, endpoint, login, other, resp3);
    }

    public Target speakingResp3(boolean other) {
        return new Target(dialer, endpoint, login, database, other);
    }

    /**
     * Connects. A refused password is only reported, since the server may need none. A refused database is a failure:
     * commands meant for one must never run in another.
     */
    public RespClient open(Console console, Duration patience) {
        RespClient client = dialer.dial(endpoint, patience);
        try {
            if (login != null) {
                Reply reply = client.call(login.request());
                if (reply.isError()) {
                    console.complain("AUTH failed: " + reply.text());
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
            throw new Failure("Could not connect to " + endpoint, e);
        }
    }

    private static void require(RespClient client, String command, int number) {
        Reply reply = client.call(command, number);
        if (reply.isError()) {
            client.close();
            throw new Failure(command + " " + number + " failed: " + reply.text());
        }
    }
}
