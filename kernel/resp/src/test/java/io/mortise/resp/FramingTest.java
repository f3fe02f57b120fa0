package io.mortise.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Well-formed requests, however they are written and however they arrive. */
@WithServer
final class FramingTest {
    private final RespClient client;

    FramingTest(TestServer server) {
        client = server.connect();
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    static List<Arguments> inlineArguments() {
        return List.of(
                arguments("a b\r\n", "a b"),
                arguments("a\n", "a"),
                arguments("  a \t b  \r\n", "a b"),
                arguments("\"a b\" 'c d'\r\n", "\"a b\" \"c d\""),
                arguments("\"\" ''\r\n", "\"\" \"\""),
                arguments("\"\\x00\\xfF\\n\\r\\t\\b\\a\\\"\\\\\"\r\n", "\"\\x00\\xff\\n\\r\\t\\x08\\x07\\\"\\\\\""),
                arguments("\"\\xzz\\q\"\r\n", "xzzq"),
                arguments("'\\n\\'\"'\r\n", "\"\\\\n'\\\"\""),
                arguments("a\"b c\"\r\n", "\"ab c\""),
                arguments("\u00ff\\n\r\n", "\"\\xff\\\\n\""));
    }

    @ParameterizedTest
    @MethodSource("inlineArguments")
    void inlineCommandIsSplitAsRedisSplitsIt(String line, String words) {
        send("RPUSH list " + line);

        assertThat(client.read().isError()).isFalse();
        assertThat(client.call("LRANGE", "list", 0, -1).leaves())
                .isEqualTo(RequestSyntax.parse(words).arguments());
    }

    @ParameterizedTest
    @ValueSource(strings = {"\r\n", "\n", "  \r\n", "*0\r\n", "*-1\r\n", "*-10\r\n"})
    void emptyRequestGetsNoReply(String request) {
        send(request + "ECHO next\r\n");

        assertThat(client.read()).hasToString("\"next\"");
    }

    @Test
    void pipelineMayBeSplitAtAnyByte() {
        byte[] wire =
                "*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$12\r\n*1\r\n$4\r\nPING\r\n\r\nECHO \"a b\"\r\n*2\r\n$3\r\nGET\r\n$1\r\nk\r\n"
                        .getBytes(ISO_8859_1);
        for (int split = 1; split < wire.length; split++) {
            client.sendRaw(Arrays.copyOfRange(wire, 0, split));
            Await.elapsed(Duration.ofMillis(2));
            client.sendRaw(Arrays.copyOfRange(wire, split, wire.length));

            assertThat(List.of(client.read(), client.read(), client.read()))
                    .as("split at %d", split)
                    .hasToString("[+OK, \"a b\", \"*1\\r\\n$4\\r\\nPING\"]");
        }
    }

    @Test
    void requestIsAnsweredOnlyOnceItsLastByteArrives() {
        for (byte each : Request.of("ECHO", "0123456789").encode()) {
            assertThat(client.poll(Duration.ofMillis(2))).isEmpty();
            client.sendRaw(new byte[] {each});
        }
        assertThat(client.read().text()).isEqualTo("0123456789");
    }

    @ParameterizedTest
    @ValueSource(ints = {16_384, 65_537, 1 << 20, 24_000_001})
    void largeValueComesBackUnchanged(int size) {
        byte[] value = new byte[size];
        new Random(size).nextBytes(value);

        List<Reply> replies =
                client.pipeline(List.of(Request.of("SET", "k", value), Request.of("GET", "k"), Request.of("PING")));

        assertThat(Arrays.mismatch(replies.get(1).bytes().toArray(), value)).isEqualTo(-1);
        assertThat(replies.get(2)).hasToString("+PONG");
    }

    @Test
    void requestMayHaveManyArguments() {
        List<Integer> elements = IntStream.range(0, 200_000).boxed().toList();

        assertThat(client.call("RPUSH", "list", elements).integer()).isEqualTo(elements.size());
        assertThat(client.call("LINDEX", "list", -1).integer()).isEqualTo(elements.size() - 1);
    }

    @Test
    void clientMayWriteAWholeLongPipelineBeforeItReads() {
        ByteString payload = ByteString.of("x".repeat(10_000));

        List<Reply> replies = client.pipeline(Collections.nCopies(3000, Request.of("ECHO", payload)));

        assertThat(replies.stream().map(Reply::bytes).distinct()).containsExactly(payload);
    }

    private void send(String wire) {
        client.sendRaw(wire.getBytes(ISO_8859_1));
    }
}
