package io.mortise.distribution.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The differential test of what one client's command sends to others. Several clients subscribe, publish, track and
 * write at random, and after each command everything that any of them has received is compared.
 */
@WithServers
@NeedsPeer
final class MessagingIT {

    private static final int CLIENTS = 3;
    private static final int COMMANDS = 800;

    @Test
    void subscribersGetWhatTheReferencesDo(Servers servers) {
        play(servers, new CommandFamily("pubsub") {
            {
                define("channel", "('a' | 'ab' | 'b' | 'c')");
                define("glob", "('a*' | '?' | '*b' | 'a')");
                command("(SUBSCRIBE | SSUBSCRIBE) channel...");
                command("PSUBSCRIBE glob...");
                command("(UNSUBSCRIBE | SUNSUBSCRIBE) [channel...]").weight(2);
                command("PUNSUBSCRIBE [glob...]");
                command("(PUBLISH | SPUBLISH) channel value").weight(5);
                command("PUBSUB (CHANNELS | SHARDCHANNELS) [glob]");
                command("PUBSUB (NUMSUB | SHARDNUMSUB) [channel...]");
                command("PUBSUB NUMPAT");
            }
        });
    }

    @Test
    void trackingClientsGetWhatTheReferencesDo(Servers servers) {
        play(servers, new CommandFamily("tracking") {
            {
                define("name", "('a1' | 'a2' | 'b1')");
                command("CLIENT TRACKING ON [OPTIN | OPTOUT | BCAST [PREFIX ('a' | 'a1' | 'b')]] [NOLOOP]")
                        .unmutated();
                command("CLIENT (TRACKINGINFO | GETREDIR | CACHING (YES | NO))").unmutated();
                command("MGET name...").weight(3);
                command("(SET | APPEND) name value").weight(3);
                command("(DEL name... | FLUSHDB)");
            }
        });
    }

    private static void play(Servers servers, CommandFamily family) {
        ServerProcess reference = servers.peer(Peer.REDIS_7_4);
        ServerProcess mortise = servers.mortise();
        List<ServerPair> clients = Stream.generate(() -> new ServerPair(reference, mortise))
                .limit(CLIENTS)
                .toList();
        try {
            clients.stream().skip(1).forEach(client -> client.require("HELLO", 3));
            SeededRandom dice = new SeededRandom(TestOptions.seed());
            List<CommandTemplate> commands =
                    new FamilySelection(family.name(), family.reference(), List.of(family)).commands();
            for (int sent = 0; sent < COMMANDS; sent++) {
                dice.pick(commands)
                        .generate(new RequestBuilder(dice, List.of(family.name())))
                        .ifPresent(request -> verify(request, dice.pick(clients), clients));
            }
            clients.forEach(client -> client.require("RESET"));
        } finally {
            clients.forEach(ServerPair::close);
        }
    }

    private static void verify(Request request, ServerPair sender, List<ServerPair> clients) {
        sender.send(request);
        for (ServerPair client :
                Stream.concat(Stream.of(sender), clients.stream()).toList()) {
            ServerPair.Backlog backlog = client.drain();
            assertThat(normalized(request, backlog.actual()))
                    .as("what client %d got after %s", clients.indexOf(client), request)
                    .isEqualTo(normalized(request, backlog.expected()));
        }
    }

    /** Redis leaves open the order of patterns, of listed channels and of a wholesale unsubscription. */
    private static List<String> normalized(Request request, List<Reply> replies) {
        boolean anyOrder = request.arguments().size() == 1 || request.toString().contains("CHANNELS");
        Stream<?> parts = anyOrder ? replies.stream().flatMap(reply -> reply.leaves().stream()) : replies.stream();
        return parts.map(Object::toString).sorted().toList();
    }
}
