package io.mortise.resp;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

final class SharedOutputTest {

    private final EmbeddedChannel first = new EmbeddedChannel();
    private final EmbeddedChannel second = new EmbeddedChannel();
    private final SharedOutput output = new SharedOutput(first.eventLoop());

    @Test
    void outputWaitsForTheEndOfTheLoopsTurn() {
        output.add(new SocketWriter(second, false), Bytes.of("reply"));
        assertThat(sentTo(second)).isEmpty();

        first.runPendingTasks();
        assertThat(sentTo(second)).isEqualTo("reply");
    }

    @Test
    void eachConnectionGetsItsOwnBytesInOrderThoughTheBufferIsReused() {
        List<EmbeddedChannel> channels = List.of(second, new EmbeddedChannel());
        List<SocketWriter> writers = channels.stream()
                .map(channel -> new SocketWriter(channel, false))
                .toList();
        List<StringBuilder> expected = List.of(new StringBuilder(), new StringBuilder());
        SplittableRandom random = new SplittableRandom(1);
        for (int piece = 0; piece < 2000; piece++) {
            int target = random.nextInt(2);
            String text = (piece + ",").repeat(piece % 400 == 399 ? 50_000 : random.nextInt(1, 100));
            expected.get(target).append(text);
            output.add(writers.get(target), Bytes.of(text));
        }
        output.flush();

        assertThat(sentTo(channels.get(0))).isEqualTo(expected.get(0).toString());
        assertThat(sentTo(channels.get(1))).isEqualTo(expected.get(1).toString());
    }

    private static String sentTo(EmbeddedChannel channel) {
        StringBuilder sent = new StringBuilder();
        for (ByteBuf piece; (piece = channel.readOutbound()) != null; piece.release()) {
            sent.append(piece.toString(StandardCharsets.UTF_8));
        }
        return sent.toString();
    }
}
