package io.mortise.pubsub;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.PUBSUB;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Glob;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.spi.SystemCall;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.stream.Stream;

/** {@code PUBLISH}, {@code SPUBLISH} and the {@code PUBSUB} subcommands. */
final class PublishCommands {

    private final Broker broker;

    PublishCommands(Broker broker) {
        this.broker = broker;
    }

    List<Command> commands() {
        return Stream.of(publishCommands(), listCommands(), countCommands())
                .flatMap(List::stream)
                .toList();
    }

    private List<Command> publishCommands() {
        return List.of(
                command("PUBLISH", "channel message")
                        .summary("Sends a message to a channel's subscribers, and counts the deliveries.")
                        .arity(3)
                        .flags(FAST)
                        .handler(call -> publish(SystemCall.of(call), TopicKind.CHANNEL)),
                command("SPUBLISH", "shardchannel message")
                        .summary("Sends a message to a shard channel's subscribers, and counts them.")
                        .arity(3)
                        .flags(FAST)
                        .keys(KeySpec.at(1, KeyFlag.NOT_KEY))
                        .handler(call -> publish(SystemCall.of(call), TopicKind.SHARD_CHANNEL)));
    }

    /** Only a command outside a transaction or script can block, and it has no surrounding writes to wait for. */
    private void publish(SystemCall call, TopicKind kind) {
        forward(call, kind == TopicKind.SHARD_CHANNEL);
        int deliveries = call.canBlock()
                ? broker.publish(call.server().sessions(), kind, call.bytes(1), call.bytes(2))
                : broker.publishAfterJournal(call, kind, call.bytes(1), call.bytes(2));
        call.reply().integer(deliveries);
    }

    /** Forwards the message to the replicas, or to the other nodes of the cluster. */
    private static void forward(SystemCall call, boolean sharded) {
        Routing routing = call.server().routing();
        SystemSession session = call.session();
        if (routing == null) {
            call.relayToReplicas();
        } else if (call.canBlock()) {
            routing.router().published(session, sharded, call.bytes(1), call.bytes(2));
        } else {
            Bytes channel = call.bytes(1).copy();
            Bytes payload = call.bytes(2).copy();
            call.afterJournal(
                    (long) channel.length() + payload.length(),
                    () -> routing.router().published(session, sharded, channel, payload));
        }
    }

    private List<Command> listCommands() {
        return List.of(
                command("PUBSUB CHANNELS", "[pattern:pattern]")
                        .summary("Lists the channels that have subscribers.")
                        .arity(-2)
                        .handler(call -> list(call, TopicKind.CHANNEL)),
                command("PUBSUB SHARDCHANNELS", "[pattern:pattern]")
                        .summary("Lists the shard channels that have subscribers.")
                        .arity(-2)
                        .handler(call -> list(call, TopicKind.SHARD_CHANNEL)));
    }

    private void list(Call call, TopicKind kind) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        call.reply()
                .bulks(broker.names(kind).stream()
                        .filter(name -> call.count() == 2 || Glob.matches(call.bytes(2), name))
                        .toList());
    }

    private List<Command> countCommands() {
        return List.of(
                command("PUBSUB NUMPAT", "")
                        .summary("Counts the patterns that have subscribers.")
                        .arity(2)
                        .handler(call -> call.reply().integer(broker.topicCount(TopicKind.PATTERN))),
                command("PUBSUB NUMSUB", "[channel...]")
                        .summary("Counts each channel's subscribers, without those to patterns.")
                        .arity(-2)
                        .handler(call -> countSubscribers(call, TopicKind.CHANNEL)),
                command("PUBSUB SHARDNUMSUB", "[shardchannel...]")
                        .summary("Counts each shard channel's subscribers.")
                        .arity(-2)
                        .handler(call -> countSubscribers(call, TopicKind.SHARD_CHANNEL)));
    }

    private void countSubscribers(Call call, TopicKind kind) {
        Reply reply = call.reply();
        reply.array(2L * (call.count() - 2));
        for (int position = 2; position < call.count(); position++) {
            reply.bulk(call.bytes(position));
            reply.integer(broker.subscriberCount(kind, call.bytes(position)));
        }
    }

    private static Command.Builder command(String name, String syntax) {
        return PubSubExtension.FAMILY.command(name, syntax).flags(PUBSUB, LOADING, STALE);
    }
}
