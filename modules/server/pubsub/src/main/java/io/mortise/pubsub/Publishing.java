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
import io.mortise.spi.SystemServer;
import io.mortise.spi.routing.Routing;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.stream.Stream;

/** The commands that send messages, and those that tell who would get them. */
final class Publishing {

    private final Broker broker;

    Publishing(Broker broker) {
        this.broker = broker;
    }

    List<Command> commands() {
        return Stream.of(publishers(), listings(), counts())
                .flatMap(List::stream)
                .toList();
    }

    private List<Command> publishers() {
        return List.of(
                command("PUBLISH", "channel message")
                        .summary("Sends a message to a channel's subscribers, and counts the deliveries.")
                        .arity(3)
                        .flags(FAST)
                        .handler(call -> publish(call, Kind.CHANNEL)),
                command("SPUBLISH", "shardchannel message")
                        .summary("Sends a message to a shard channel's subscribers, and counts them.")
                        .arity(3)
                        .flags(FAST)
                        .keys(KeySpec.at(1, KeyFlag.NOT_KEY))
                        .handler(call -> publish(call, Kind.SHARD_CHANNEL)));
    }

    /** A client's own request, the only kind that can block, has no writes around it to wait for. */
    private void publish(Call call, Kind kind) {
        passOn(call, kind == Kind.SHARD_CHANNEL);
        int deliveries = call.canBlock()
                ? broker.publish(SystemServer.of(call).sessions(), kind, call.bytes(1), call.bytes(2))
                : broker.publishAfterJournal(call, kind, call.bytes(1), call.bytes(2));
        call.reply().integer(deliveries);
    }

    /** Has the replicas, or the cluster's other nodes, publish it too. */
    private static void passOn(Call call, boolean sharded) {
        Routing routing = SystemServer.of(call).routing();
        SystemSession session = SystemSession.of(call);
        if (routing == null) {
            SystemCall.of(call).relayToReplicas();
        } else if (call.canBlock()) {
            routing.router().published(session, sharded, call.bytes(1), call.bytes(2));
        } else {
            Bytes channel = call.bytes(1).copy();
            Bytes payload = call.bytes(2).copy();
            SystemCall.of(call)
                    .afterJournal(
                            (long) channel.length() + payload.length(),
                            () -> routing.router().published(session, sharded, channel, payload));
        }
    }

    private List<Command> listings() {
        return List.of(
                command("PUBSUB CHANNELS", "[pattern:pattern]")
                        .summary("Lists the channels that have subscribers.")
                        .arity(-2)
                        .handler(call -> list(call, Kind.CHANNEL)),
                command("PUBSUB SHARDCHANNELS", "[pattern:pattern]")
                        .summary("Lists the shard channels that have subscribers.")
                        .arity(-2)
                        .handler(call -> list(call, Kind.SHARD_CHANNEL)));
    }

    private void list(Call call, Kind kind) {
        if (call.count() > 3) {
            throw CommandException.badSubcommand(call);
        }
        call.reply()
                .bulks(broker.names(kind).stream()
                        .filter(name -> call.count() == 2 || Glob.matches(call.bytes(2), name))
                        .toList());
    }

    private List<Command> counts() {
        return List.of(
                command("PUBSUB NUMPAT", "")
                        .summary("Counts the patterns that have subscribers.")
                        .arity(2)
                        .handler(call -> call.reply().integer(broker.topicCount(Kind.PATTERN))),
                command("PUBSUB NUMSUB", "[channel...]")
                        .summary("Counts each channel's subscribers, without those to patterns.")
                        .arity(-2)
                        .handler(call -> countSubscribers(call, Kind.CHANNEL)),
                command("PUBSUB SHARDNUMSUB", "[shardchannel...]")
                        .summary("Counts each shard channel's subscribers.")
                        .arity(-2)
                        .handler(call -> countSubscribers(call, Kind.SHARD_CHANNEL)));
    }

    private void countSubscribers(Call call, Kind kind) {
        Reply reply = call.reply();
        reply.array(2L * (call.count() - 2));
        for (int position = 2; position < call.count(); position++) {
            reply.bulk(call.bytes(position));
            reply.integer(broker.audienceSize(kind, call.bytes(position)));
        }
    }

    private static Command.Builder command(String name, String syntax) {
        return PubSubExtension.FAMILY.command(name, syntax).flags(PUBSUB, LOADING, STALE);
    }
}
