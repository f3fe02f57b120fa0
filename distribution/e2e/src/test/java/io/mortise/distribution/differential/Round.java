package io.mortise.distribution.differential;

import static java.util.stream.Collectors.joining;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.distribution.differential.ServerPair.Exchange;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A stretch of random commands on one pair of connections, starting from empty servers. */
final class Round {
    private static final int SHOWN_COMMANDS = 25;

    /** A command that waits for EXEC, which will hold its reply. */
    private record Queued(Request request, Comparison comparison) {}

    private final ServerPair servers;
    private final KeyspaceEvents events;
    private final SeededRandom dice;
    private final List<CommandTemplate> commands;
    private final List<String> keyFamilies;
    private final List<Exchange> history = new ArrayList<>();
    private final List<Queued> queue = new ArrayList<>();
    private boolean inTransaction;

    Round(ServerPair servers, KeyspaceEvents events, FamilySelection mix, SeededRandom dice) {
        this.servers = servers;
        this.events = events;
        this.dice = dice;
        commands = mix.commands();
        keyFamilies = Stream.concat(mix.families().stream().map(CommandFamily::name), Stream.of("strings", "lists"))
                .distinct()
                .toList();
    }

    /** Sends that many commands, and throws a {@link ReplyMismatch} at the first whose replies or events disagree. */
    void play(int length) {
        // Whatever type a family works on, one of these two is wrong for it.
        for (int index = 0; index < 3; index++) {
            send(Request.of("SET", "strings:" + index, index), Comparison.EXACT);
            send(Request.of("RPUSH", "lists:" + index, index), Comparison.EXACT);
        }
        for (int sent = 0; sent < length; sent++) {
            CommandTemplate command = dice.pick(commands);
            if (!inTransaction || command.realignment().isEmpty()) {
                command.generate(new RequestBuilder(dice, keyFamilies)).ifPresent(request -> send(request, command));
            }
        }
    }

    private void send(Request request, CommandTemplate command) {
        Exchange exchange = send(request, command.comparison());
        if (!exchange.expected().equals(exchange.actual())) {
            command.realignment()
                    .ifPresent(realignment -> realignment
                            .requests(request, exchange.expected(), exchange.actual())
                            .forEach(servers::requireOfReference));
        }
        if (command.isExpiring() && !exchange.expected().isError()) {
            // A key stored with a time in the past counts in DBSIZE until something looks it up.
            send(
                    Request.of(
                            "EXISTS",
                            request.arguments().subList(1, request.arguments().size())),
                    Comparison.EXACT);
        }
        boolean realigned =
                command.realignment().isPresent() && !exchange.expected().equals(exchange.actual());
        if (command.comparesEvents() && !realigned) {
            events.verify(request);
        } else {
            events.skip();
        }
    }

    private Exchange send(Request request, Comparison comparison) {
        Exchange exchange = servers.exchange(request);
        String name = request.argument(0).text().toUpperCase(Locale.ROOT);
        exchange.verify(name.equals("EXEC") ? this::agreeOnQueuedCommands : comparison);
        history.add(exchange);
        followTransaction(name, exchange, comparison);
        return exchange;
    }

    private void followTransaction(String name, Exchange exchange, Comparison comparison) {
        Reply reply = exchange.expected();
        if (reply.toString().equals("+QUEUED")) {
            queue.add(new Queued(exchange.request(), comparison));
        } else if (name.equals("EXEC")
                || (!reply.isError() && List.of("MULTI", "DISCARD", "RESET").contains(name))) {
            inTransaction = name.equals("MULTI");
            queue.clear();
        }
    }

    private boolean agreeOnQueuedCommands(Reply expected, Reply actual) {
        if (!(expected instanceof Reply.Aggregate first && actual instanceof Reply.Aggregate second)
                || first.kind() != second.kind()
                || first.elements().size() != second.elements().size()) {
            return false;
        }
        for (int index = 0; index < queue.size(); index++) {
            Queued queued = queue.get(index);
            new Exchange(
                            queued.request(),
                            first.elements().get(index),
                            second.elements().get(index))
                    .verify(queued.comparison());
        }
        return true;
    }

    /** Lists the last commands that name one of the request's keys, or if there are none, the last of all. */
    String historyOf(Request request) {
        List<ByteString> keys = request.arguments().stream()
                .skip(1)
                .filter(word -> word.equals(request.argument(1)) || word.text().matches("(?s)[a-z-]+:.*"))
                .toList();
        List<Exchange> related = history.stream()
                .filter(exchange -> exchange.request().arguments().stream().anyMatch(keys::contains))
                .toList();
        List<Exchange> shown = related.isEmpty() ? history : related;
        return shown.stream()
                .skip(Math.max(0, shown.size() - SHOWN_COMMANDS))
                .map(exchange -> "  " + ReplyMismatch.excerpt(exchange.request() + " => " + exchange.expected(), 0))
                .collect(joining("\n"));
    }
}
