package io.mortise.pubsub;

import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.PUBSUB;
import static io.mortise.api.command.Flag.STALE;
import static io.mortise.api.command.Flag.SUBSCRIBER;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The commands that subscribe and unsubscribe. They never run beside a publisher, so no message arrives before the
 * confirmation of a subscription, or after the confirmation of its end.
 */
final class SubscribeCommands {

    private static final KeySpec SHARD_CHANNELS = KeySpec.from(1, KeyFlag.NOT_KEY);

    private final Broker broker;

    SubscribeCommands(Broker broker) {
        this.broker = broker;
    }

    List<Command> commands() {
        return Stream.concat(subscribeCommands(), unsubscribeCommands()).toList();
    }

    private Stream<Command> subscribeCommands() {
        return Stream.of(
                command("SUBSCRIBE", "channel...")
                        .summary("Receives what is published on the channels.")
                        .arity(-2)
                        .handler(call -> subscribe(call, TopicKind.CHANNEL)),
                command("PSUBSCRIBE", "pattern:pattern...")
                        .summary("Receives what is published on any channel that matches one of the patterns.")
                        .arity(-2)
                        .handler(call -> subscribe(call, TopicKind.PATTERN)),
                command("SSUBSCRIBE", "shardchannel...")
                        .summary("Receives what is published on the shard channels.")
                        .arity(-2)
                        .keys(SHARD_CHANNELS)
                        .handler(call -> subscribe(call, TopicKind.SHARD_CHANNEL)));
    }

    private void subscribe(Call call, TopicKind kind) {
        if (kind == TopicKind.SHARD_CHANNEL && !call.canBlock()) {
            throw new CommandException("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
        }
        for (Bytes name : names(call)) {
            confirm(call, name, broker.subscribe(SystemSession.of(call), kind, name));
        }
    }

    private Stream<Command> unsubscribeCommands() {
        return Stream.of(
                command("UNSUBSCRIBE", "[channel...]")
                        .summary("Leaves the channels, or all of them.")
                        .arity(-1)
                        .handler(call -> unsubscribe(call, TopicKind.CHANNEL)),
                command("PUNSUBSCRIBE", "[pattern:pattern...]")
                        .summary("Leaves the patterns, or all of them.")
                        .arity(-1)
                        .handler(call -> unsubscribe(call, TopicKind.PATTERN)),
                command("SUNSUBSCRIBE", "[shardchannel...]")
                        .summary("Leaves the shard channels, or all of them.")
                        .arity(-1)
                        .keys(SHARD_CHANNELS)
                        .handler(call -> unsubscribe(call, TopicKind.SHARD_CHANNEL)));
    }

    private void unsubscribe(Call call, TopicKind kind) {
        SystemSession session = SystemSession.of(call);
        List<Bytes> names = call.count() > 1 ? names(call) : broker.topicsOf(session, kind);
        if (names.isEmpty()) {
            confirm(call, null, broker.subscriptionCount(session, kind));
        }
        for (Bytes name : names) {
            confirm(call, name, broker.unsubscribe(session, kind, name));
        }
    }

    private static Command.Builder command(String name, String syntax) {
        return PubSubExtension.FAMILY
                .command(name, syntax)
                .flags(PUBSUB, NO_SCRIPT, LOADING, STALE, SUBSCRIBER)
                .scope(Scope.SERVER);
    }

    private static List<Bytes> names(Call call) {
        return IntStream.range(1, call.count()).mapToObj(call::bytes).toList();
    }

    private static void confirm(Call call, @Nullable Bytes name, int subscriptions) {
        Reply reply = call.reply();
        reply.push(3);
        reply.bulk(call.command().name());
        reply.bulkOrNil(name);
        reply.integer(subscriptions);
    }
}
