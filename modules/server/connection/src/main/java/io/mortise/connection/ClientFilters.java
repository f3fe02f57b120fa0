package io.mortise.connection;

import static java.util.stream.Collectors.joining;

import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The filters of {@code CLIENT LIST} and {@code CLIENT KILL}. A client must pass all of them. */
final class ClientFilters {

    static final String SYNTAX = Stream.of(
                    "ID client-id:integer...",
                    "TYPE <NORMAL | MASTER | PRIMARY | REPLICA | PUBSUB>",
                    "USER username",
                    "ADDR address",
                    "LADDR address",
                    "NAME name",
                    "FLAGS flags",
                    "LIB-NAME libname",
                    "LIB-VER libver",
                    "DB db:integer",
                    "CAPA capa",
                    "IP ip")
            .map(filter -> filter + " | NOT-" + filter)
            .collect(joining(" | ", "<", " | SKIPME <YES | NO> | MAXAGE seconds:integer | IDLE seconds:integer>..."));

    private static final String NEGATION = "NOT-";
    private static final String BAD_ID = "ERR client-id should be greater than 0";

    /** The letters that Redis or Valkey can show for a client. */
    private static final String KNOWN_FLAGS = "OSMPxbtRBdcuAUreTIiEN";

    private final Call call;
    private final Options options;

    private ClientFilters(Call call) {
        this.call = call;
        this.options = call.options(2);
    }

    /** Parses the arguments after the subcommand. If a filter is given twice, the last one counts. */
    static Predicate<SystemSession> parse(Call call, boolean skipsCaller) {
        ClientFilters parser = new ClientFilters(call);
        Map<String, Predicate<SystemSession>> filters = new HashMap<>();
        filters.put("SKIPME", parser.skipMe(skipsCaller));
        while (parser.options.hasNext()) {
            String name = call.bytes(parser.options.next()).toString().toUpperCase(Locale.ROOT);
            filters.put(name, parser.filter(name, parser.options.next()));
        }
        return session -> filters.values().stream().allMatch(filter -> filter.test(session));
    }

    private Predicate<SystemSession> filter(String name, int position) {
        return switch (name) {
            case "SKIPME" -> skipMe(isYes(position));
            case "MAXAGE" -> atLeastSecondsSince(SystemSession::createdAt, "maxage", position);
            case "IDLE" -> atLeastSecondsSince(SystemSession::lastActiveAt, "idle", position);
            default ->
                name.startsWith(NEGATION)
                        ? negatable(name.substring(NEGATION.length()), name, position)
                                .negate()
                        : negatable(name, name, position);
        };
    }

    private Predicate<SystemSession> negatable(String name, String typed, int position) {
        String text = call.bytes(position).toString();
        return switch (name) {
            case "ID" -> withIds(position);
            case "TYPE" -> ClientType.named(call.bytes(position))::includes;
            case "USER" -> ofUser(text);
            case "ADDR" -> session -> session.remoteAddress().equals(text);
            case "LADDR" -> session -> session.localAddress().equals(text);
            case "IP" ->
                session -> session.remoteAddress()
                        .replaceFirst("^\\[?(.*?)]?:\\d+$", "$1")
                        .equals(text);
            case "NAME" -> withAttribute(Attribute.NAME, text);
            case "LIB-NAME" -> withAttribute(Attribute.LIBRARY_NAME, text);
            case "LIB-VER" -> withAttribute(Attribute.LIBRARY_VERSION, text);
            case "DB" -> inDatabase(typed, position);
            case "FLAGS" -> withLetters(ClientLine::flags, KNOWN_FLAGS, typed, position);
            case "CAPA" -> withLetters(Attribute.CAPABILITIES::of, ReplicaRedirection.CAPABILITY, typed, position);
            default -> throw CommandException.syntax();
        };
    }

    private Predicate<SystemSession> withIds(int first) {
        Set<Long> ids = new HashSet<>(Set.of(call.integerIn(first, 1, Long.MAX_VALUE, BAD_ID)));
        while (options.hasNext() && Numbers.isInteger(call.bytes(options.position()))) {
            ids.add(call.integerIn(options.next(), 1, Long.MAX_VALUE, BAD_ID));
        }
        return session -> ids.contains(session.id());
    }

    private Predicate<SystemSession> ofUser(String user) {
        if (!call.server().users().exists(user)) {
            throw new CommandException("ERR No such user '" + user + "'");
        }
        return withAttribute(Attribute.USER, user);
    }

    /** An attribute that is not set matches no text, not even an empty one. */
    private static Predicate<SystemSession> withAttribute(Attribute attribute, String text) {
        return session -> !text.isEmpty() && attribute.of(session).equals(text);
    }

    private Predicate<SystemSession> inDatabase(String typed, int position) {
        long database = call.integer(position, "ERR " + typed + " is not an integer or out of range");
        if (database < 0 || database >= call.server().databaseCount()) {
            throw new CommandException("ERR " + typed + " number should be between 0 and "
                    + (call.server().databaseCount() - 1));
        }
        return session -> session.database() == database;
    }

    private Predicate<SystemSession> withLetters(
            Function<SystemSession, String> lettersOf, String known, String typed, int position) {
        String wanted = call.bytes(position).toString();
        if (!containsAll(known, wanted)) {
            String kind = typed.replace(NEGATION, "").toLowerCase(Locale.ROOT);
            String filter = typed.startsWith(NEGATION) ? typed : "provided";
            throw CommandException.quoting(
                    "ERR Unknown " + kind + " found in the " + filter + " filter: %s", call.bytes(position));
        }
        return session -> containsAll(lettersOf.apply(session), wanted);
    }

    private static boolean containsAll(String letters, String wanted) {
        return wanted.chars().allMatch(letter -> letters.indexOf(letter) >= 0);
    }

    private boolean isYes(int position) {
        if (!call.is(position, "YES") && !call.is(position, "NO")) {
            throw CommandException.syntax();
        }
        return call.is(position, "YES");
    }

    private Predicate<SystemSession> skipMe(boolean skips) {
        return session -> !skips || session.id() != call.session().id();
    }

    private Predicate<SystemSession> atLeastSecondsSince(
            ToLongFunction<SystemSession> moment, String name, int position) {
        long seconds = call.integer(position, "ERR " + name + " is not an integer or out of range");
        if (seconds <= 0) {
            throw new CommandException("ERR " + name + " should be greater than 0");
        }
        return session -> ClientLine.secondsSince(moment.applyAsLong(session), call.now()) >= seconds;
    }
}
