package io.mortise.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class ReplicationBacklogTest {

    private static final int SIZE = 100_000;

    private final Random random = new Random(1);

    @Test
    void aReaderGetsEveryByteHoweverFarItFallsBehind() {
        ReplicationBacklog backlog = new ReplicationBacklog(12_345, () -> SIZE);
        ReplicationBacklog.Reader reader = Objects.requireNonNull(backlog.readFrom(12_345));
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        for (int step = 0; step < 300 || reader.unread() > 0; step++) {
            Bytes piece = reader.next();
            if (step < 300) {
                byte[] block = new byte[random.nextInt(step % 10 == 0 ? 400_000 : 30_000)];
                random.nextBytes(block);
                written.writeBytes(block);
                backlog.append(Bytes.wrap(block));
            }
            read.writeBytes(piece.toArray()); // After the append, which must not have reused its chunk.
        }
        assertThat(Arrays.equals(read.toByteArray(), written.toByteArray())).isTrue();
    }

    @Test
    void withoutReadersItKeepsLittleMoreThanItsSize() {
        ReplicationBacklog backlog = new ReplicationBacklog(0, () -> SIZE);
        ReplicationBacklog.Reader reader = Objects.requireNonNull(backlog.readFrom(0));
        backlog.append(Bytes.wrap(new byte[1 << 20]));
        assertThat(backlog.range().start()).isZero();
        reader.close();
        assertThat(backlog.range().length()).isBetween((long) SIZE, 2L * SIZE);
        assertThat(backlog.readFrom(backlog.range().start() - 1)).isNull();
        assertThat(backlog.readFrom(backlog.end() + 1)).isNull();
        assertThat(Objects.requireNonNull(backlog.readFrom(backlog.end()))
                        .next()
                        .isEmpty())
                .isTrue();
    }
}
