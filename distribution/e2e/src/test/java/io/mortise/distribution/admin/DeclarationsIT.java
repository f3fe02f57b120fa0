package io.mortise.distribution.admin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.spi.command.UnsupportedCommands;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the declaration of every shipped command against its own syntax, and against Redis's. */
@WithServers
class DeclarationsIT {

    // Places in a reply of COMMAND INFO.
    private static final int ARITY = 1;
    private static final int KEY_SPECS = 8;

    /** Requests whose keys, or their flags, depend on a word. */
    private static final List<String> SAMPLES = List.of(
            "SET k v",
            "SET k v NX GET",
            "SET k get",
            "ZUNIONSTORE out 2 a b WEIGHTS 1 2",
            "ZUNIONSTORE out 0 a",
            "ZINTERCARD x a",
            "LMPOP 2 a b LEFT",
            "LMPOP 5 a LEFT",
            "LMOVE a a LEFT RIGHT");

    private final Servers servers;
    private final ServerProcess server;
    private final RespClient mortise;

    DeclarationsIT(Servers servers) {
        this.servers = servers;
        server = servers.mortise();
        mortise = server.connect();
    }

    @AfterEach
    void disconnect() {
        mortise.close();
    }

    @Test
    void everySyntaxParses() {
        assertThat(CommandDocs.all(mortise))
                .anyMatch(command -> !command.syntax().isEmpty());
        assertThat(server.log()).doesNotContain("is malformed");
    }

    @Test
    void theShortestRequestOfEverySyntaxFitsItsArity() {
        assertThat(CommandDocs.all(mortise))
                .filteredOn(command -> !command.isContainer())
                .allSatisfy(command -> {
                    int arity =
                            (int) info(mortise, command).elements().get(ARITY).integer();
                    assertThat(command.minimumArguments())
                            .isBetween(Math.abs(arity), arity > 0 ? arity : Integer.MAX_VALUE);
                });
    }

    @Test
    @NeedsPeer
    void arityFlagsCategoriesTipsAndKeySpecsEqualThoseOfRedis() {
        try (RespClient redis = servers.peer(Peer.REDIS_7_4).connect()) {
            redis.require("HELLO", 3);
            mortise.require("HELLO", 3);
            SoftAssertions.assertSoftly(softly -> sharedWith(redis)
                    .forEach(command -> softly.assertThat(declaration(info(mortise, command)))
                            .isEqualTo(declaration(info(redis, command)))));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS_7_4", "REDIS_8_8", "VALKEY_9_1"})
    @NeedsPeer
    void everyCommandOfARealServerIsServedOrItsAbsenceIsExplained(Peer peer) throws IOException {
        String explained = Files.readAllLines(Path.of("../../docs/compatibility.md")).stream()
                .dropWhile(line -> !line.equals("## What is missing"))
                .takeWhile(line -> !line.equals("## Differences"))
                .collect(joining("\n"));
        assertThat(missingOf(peer))
                .map(name -> name.toUpperCase(Locale.ROOT).replace('|', ' '))
                .filteredOn(name ->
                        !explained.contains("`" + name + "`") && !explained.contains("`" + name.split(" ")[0] + "`"))
                .isEmpty();
    }

    @Test
    @NeedsPeer
    void theUnsupportedCommandsAreExactlyThoseThatAreMissing() {
        Set<String> missing = new TreeSet<>(missingOf(Peer.REDIS_8_8));
        missing.addAll(missingOf(Peer.VALKEY_9_1));
        assertThat(UnsupportedCommands.NAMES).hasSameElementsAs(missing);
    }

    @Test
    @NeedsPeer
    void theKeysOfARequestAreThoseThatRedisFinds() {
        try (RespClient redis = servers.peer(Peer.REDIS_7_4).connect()) {
            List<Request> questions = new ArrayList<>();
            for (Request sample : samples(sharedWith(redis))) {
                questions.add(Request.of("COMMAND", "GETKEYS", sample.arguments()));
                questions.add(Request.of("COMMAND", "GETKEYSANDFLAGS", sample.arguments()));
            }
            assertThat(questions)
                    .allSatisfy(question -> assertThat(mortise.call(question)).isEqualTo(redis.call(question)));
        }
    }

    /** Each command with the arguments 1, 2, 3 and so on, which serve as distinct keys and as counts of keys. */
    private static List<Request> samples(List<CommandDocs> commands) {
        List<Request> samples =
                new ArrayList<>(SAMPLES.stream().map(RequestSyntax::parse).toList());
        for (CommandDocs command : commands) {
            if (command.name().equals("debug")) {
                continue; // Redis does not declare its subcommands, so there any word passes for one.
            }
            for (int count = 0; count <= 6; count++) {
                samples.add(Request.of(
                        List.of(command.title().split(" ")),
                        IntStream.rangeClosed(1, count).boxed().toList()));
            }
        }
        return samples;
    }

    private List<CommandDocs> sharedWith(RespClient redis) {
        List<CommandDocs> shared = CommandDocs.all(mortise).stream()
                .filter(command -> !(info(redis, command) instanceof Reply.Absent))
                .toList();
        assertThat(shared).extracting(CommandDocs::name).contains("get", "client|id");
        return shared;
    }

    private List<String> missingOf(Peer peer) {
        try (RespClient redis = servers.peer(peer).connect()) {
            List<String> missing = new ArrayList<>(names(redis));
            missing.removeAll(names(mortise));
            return missing;
        }
    }

    private static List<String> names(RespClient client) {
        return client.require("COMMAND", "LIST").elements().stream()
                .map(name -> name.text().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Reply info(RespClient client, CommandDocs command) {
        return client.require("COMMAND", "INFO", command.name()).elements().get(0);
    }

    private static String declaration(Reply info) {
        List<Object> parts = new ArrayList<>(info.elements().subList(0, KEY_SPECS));
        for (Reply spec : info.elements().get(KEY_SPECS).elements()) {
            Map<String, Reply> fields = ReplyFields.of(spec).byName();
            fields.remove("notes");
            parts.add(fields);
        }
        return parts.toString();
    }
}
