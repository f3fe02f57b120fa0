package io.mortise.distribution.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ReplyCounterTest {

    private static final List<String> REPLIES = List.of(
            "+OK\r\n",
            ":-12\r\n",
            "$-1\r\n",
            "$0\r\n\r\n",
            "$4\r\n-\r\n*\r\n",
            "*0\r\n",
            "*-1\r\n",
            "*2\r\n*1\r\n:1\r\n$1\r\na\r\n",
            "%1\r\n$1\r\nk\r\n~1\r\n,1.5\r\n",
            "_\r\n",
            "=5\r\ntxt:a\r\n");

    @Test
    void aReplyCountsAtItsLastByteWhereverTheReadsCutIt() {
        ReplyCounter counter = new ReplyCounter();
        for (String reply : REPLIES) {
            for (int cut = 0; cut < reply.length(); cut++) {
                assertThat(count(counter, reply.substring(0, cut))).as(reply).isZero();
                assertThat(count(counter, reply.substring(cut))).as(reply).isOne();
            }
        }
        assertThat(count(counter, String.join("", REPLIES))).isEqualTo(REPLIES.size());
    }

    @Test
    void anErrorEndsTheMeasurement() {
        assertThatIllegalStateException()
                .isThrownBy(() -> count(new ReplyCounter(), "+OK\r\n-ERR no\r\n"))
                .withMessageEndingWith("-ERR no");
    }

    private static int count(ReplyCounter counter, String bytes) {
        return counter.count(bytes.getBytes(StandardCharsets.US_ASCII), bytes.length());
    }
}
