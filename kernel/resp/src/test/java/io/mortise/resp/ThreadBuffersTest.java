package io.mortise.resp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import org.junit.jupiter.api.Test;

class ThreadBuffersTest {

    private final ThreadBuffers buffers = new ThreadBuffers();
    private final UnpooledByteBufAllocator pool = new UnpooledByteBufAllocator(true);

    @Test
    void outputThatIsNotSentYetIsNeverOverwritten() {
        ByteBuf unsent = write("unsent");
        for (int reply = 0; reply < 1000; reply++) {
            String text = Integer.toString(reply).repeat(100);
            ByteBuf sent = write(text);
            assertThat(sent.toString(UTF_8)).isEqualTo(text);
            sent.release();
        }
        assertThat(unsent.toString(UTF_8)).isEqualTo("unsent");
    }

    @Test
    void theSharedBufferIsReusedOnceAllOutputIsSent() {
        for (int reply = 0; reply < 1000; reply++) {
            ByteBuf sent = write("x".repeat(1000));
            assertThat(pool.metric().usedDirectMemory()).isZero();
            sent.release();
        }
    }

    private ByteBuf write(String text) {
        return buffers.output(text.length(), pool).writeBytes(text.getBytes(UTF_8));
    }
}
