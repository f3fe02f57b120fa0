package io.mortise.cli.connection;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A password, and the user's name unless it is the default one. */
public record Login(@Nullable ByteString user, ByteString password) {
    /** Returns the request that logs in. */
    public Request request() {
        return user == null ? Request.of("AUTH", password) : Request.of("AUTH", user, password);
    }

    /** Returns the arguments with which {@code MIGRATE} logs in to its target. */
    public List<Object> forMigrate() {
        return user == null ? List.of("AUTH", password) : List.of("AUTH2", user, password);
    }

    @Override
    public String toString() {
        return "a login";
    }
}
