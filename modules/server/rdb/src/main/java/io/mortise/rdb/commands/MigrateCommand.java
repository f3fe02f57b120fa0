package io.mortise.rdb.commands;

import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INCOMPLETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Secrets;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.spi.SystemServer;
import io.mortise.spi.routing.Router;
import io.mortise.spi.routing.Routing;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code MIGRATE}. The keys stay locked throughout, and each is deleted only once the target has acknowledged it. */
final class MigrateCommand {

    private static final int KEY = 3;
    private static final int FIRST_OPTION = 6;
    private static final long DEFAULT_TIMEOUT_MILLIS = 1000;

    private final Call call;
    private boolean copies;
    private boolean replaces;
    private List<Bytes> login = List.of();

    private MigrateCommand(Call call) {
        this.call = call;
        for (Options options = call.options(FIRST_OPTION); options.hasNext() && !options.accept("KEYS"); ) {
            if (options.accept("COPY")) {
                copies = true;
            } else if (options.accept("REPLACE")) {
                replaces = true;
            } else if (options.accept("AUTH", 1)) {
                login = List.of(Bytes.of("AUTH"), call.bytes(options.next()));
            } else if (options.accept("AUTH2", 2)) {
                login = List.of(Bytes.of("AUTH"), call.bytes(options.next()), call.bytes(options.next()));
            } else {
                throw CommandException.syntax();
            }
        }
        if (startOfKeyList(call) >= 0 && !call.bytes(KEY).isEmpty()) {
            throw new CommandException(
                    "ERR When using MIGRATE KEYS option, the key argument must be set to the empty string");
        }
    }

    static List<Command> commands(MigrateConnectionPool connectionPool) {
        return List.of(Family.GENERIC
                .command(
                        "MIGRATE",
                        "host port:integer key db:integer timeout:integer [COPY] [REPLACE]"
                                + " [AUTH password | AUTH2 username password] [KEYS key...]")
                .summary("Moves or copies keys to another server.")
                .arity(-6)
                .flags(WRITE, LONG_RUNNING)
                .categories("dangerous")
                .keys(
                        KeySpec.at(KEY, READ_WRITE, ACCESS, DELETE),
                        new KeySpec(
                                new KeySpec.Keyword("KEYS", -2),
                                new KeySpec.Range(-1, 1, 0),
                                List.of(READ_WRITE, ACCESS, DELETE, INCOMPLETE)))
                .findKeys(MigrateCommand::findKeys)
                .secrets(Secrets.after("AUTH", 1).and(Secrets.after("AUTH2", 2)))
                .tips(Tip.NONDETERMINISTIC)
                .handler(call -> new MigrateCommand(call).run(connectionPool)));
    }

    private static void findKeys(Arguments arguments, IntConsumer positions) {
        int start = startOfKeyList(arguments);
        if (start < 0) {
            positions.accept(KEY);
        } else if (arguments.bytes(KEY).isEmpty()) {
            IntStream.range(start, arguments.count()).forEach(positions);
        }
    }

    /** The position after {@code KEYS}, which a password must not be taken for; or -1. */
    private static int startOfKeyList(Arguments arguments) {
        int position = FIRST_OPTION;
        while (position < arguments.count() && !arguments.is(position, "KEYS")) {
            position += arguments.is(position, "AUTH") ? 2 : arguments.is(position, "AUTH2") ? 3 : 1;
        }
        return position < arguments.count() ? position + 1 : -1;
    }

    private void run(MigrateConnectionPool connectionPool) {
        long timeout = call.integer(5);
        long database = call.integer(4);
        Set<Key> keys = new LinkedHashSet<>();
        findKeys(call, position -> keys.add(call.key(position)));
        keys.removeIf(key -> !call.keyspace().exists(key));
        if (keys.isEmpty()) {
            call.reply().status("NOKEY");
            return;
        }
        List<Bytes> route = new ArrayList<>(List.of(
                call.bytes(1), call.bytes(2), Bytes.of(call.server().tls().forCluster() ? "tls" : "tcp")));
        route.addAll(login);
        Routing routing = SystemServer.of(call).routing();
        long limit = routing == null ? Long.MAX_VALUE : routing.router().maxRemoteWaitMillis();
        MigrateConnection target = connectToTarget(
                connectionPool.take(route), database, Math.min(limit, timeout > 0 ? timeout : DEFAULT_TIMEOUT_MILLIS));
        try {
            if (routing == null || copies) {
                transfer(keys, target);
            } else {
                transferInCluster(
                        routing.router().transfer(keys.iterator().next().slot()), keys, target);
            }
        } catch (RuntimeException | Error e) {
            target.close();
            throw e;
        }
        connectionPool.keep(route, target);
        call.reply().ok();
    }

    /** Gets a connection. If the target has closed a pooled one, it is replaced before any key is sent. */
    private MigrateConnection connectToTarget(@Nullable MigrateConnection kept, long database, long timeoutMillis) {
        if (kept != null) {
            kept.setTimeout(timeoutMillis);
            try {
                return prepare(kept, database);
            } catch (CommandException e) {
                if (!kept.isLost()) {
                    throw e;
                }
            }
        }
        return prepare(
                MigrateConnection.connect(call.server().tls(), call.bytes(1), call.bytes(2), timeoutMillis), database);
    }

    /**
     * Logs in and selects the database. No key is sent until both have succeeded, or it could land in the wrong
     * database.
     */
    private MigrateConnection prepare(MigrateConnection target, long database) {
        try {
            if (!login.isEmpty()) {
                target.send(login);
                require(target.refusal());
            }
            target.send(List.of(Bytes.of("SELECT"), Bytes.of(database)));
            require(target.refusal());
            return target;
        } catch (RuntimeException | Error e) {
            target.close();
            throw e;
        }
    }

    private void transferInCluster(Router.Transfer attempt, Set<Key> keys, MigrateConnection target) {
        if (!attempt.handshake().isEmpty()) {
            target.send(attempt.handshake());
            require(target.refusal());
        }
        try {
            transfer(keys, target);
        } catch (RuntimeException | Error e) {
            attempt.markCopiesOnTarget();
            throw e;
        }
    }

    private void transfer(Set<Key> keys, MigrateConnection target) {
        keys.forEach(key -> target.send(restoreRequest(key)));
        String firstRefusal = null;
        for (Key key : keys) {
            String refusal = target.refusal();
            if (refusal == null && !copies) {
                call.keyspace().delete(key);
            } else if (firstRefusal == null) {
                firstRefusal = refusal;
            }
        }
        require(firstRefusal);
    }

    private List<Bytes> restoreRequest(Key key) {
        long expiresAt = call.keyspace().expiresAt(key);
        List<Bytes> request = new ArrayList<>(List.of(
                Bytes.of(call.server().isClustered() ? "RESTORE-ASKING" : "RESTORE"),
                key.name(),
                Bytes.of(expiresAt == Expiry.NEVER ? 0 : Math.max(1, expiresAt - call.now())),
                requireNonNull(DumpCommand.payload(call, key))));
        if (replaces) {
            request.add(Bytes.of("REPLACE"));
        }
        return request;
    }

    private static void require(@Nullable String refusal) {
        if (refusal != null) {
            throw new CommandException("ERR Target instance replied with error: " + refusal);
        }
    }
}
