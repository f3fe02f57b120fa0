package io.mortise.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.client.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PrimaryInputTest {

    private final Random random = new Random(1);

    @Test
    void requestsStayWholeHoweverTheyAreCutUp() throws IOException {
        List<Request> requests =
                IntStream.range(0, 300).mapToObj(this::randomRequest).toList();
        ByteArrayOutputStream stream = new ByteArrayOutputStream();
        requests.forEach(request -> stream.writeBytes(request.encode()));
        PrimaryInput reader = intakeOf(stream.toByteArray());
        List<PrimaryInput.RawRequest> read = new ArrayList<>();
        while (read.size() < requests.size()) {
            read.add(reader.request());
        }
        for (int index = 0; index < read.size(); index++) {
            Bytes expected = Bytes.wrap(requests.get(index).encode());
            Request arguments = Request.of(
                    read.get(index).arguments().stream().map(Bytes::toArray).toList());
            assertThat(read.get(index).raw().equals(expected) && arguments.equals(requests.get(index)))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"PING\r\n", "*0\r\n", "*-1\r\n", "*1\r\n:1\r\n", "*1\r\n$1\r\nab\r\n", "*1\r\n$99999999999\r\n"})
    void whatIsNoRequestIsRefused(String text) {
        assertThatThrownBy(() -> intakeOf(Bytes.of(text).toArray()).request())
                .hasMessageContaining("breaks the protocol");
    }

    @Test
    void anErrorIsFoundAtAnyDepthButNotInAString() {
        assertThat(ReplicatedBatch.errorIn(Bytes.of("*3\r\n$6\r\n\r\n-a\r\n\r\n$-1\r\n:-1\r\n")))
                .isNull();
        assertThat(ReplicatedBatch.errorIn(Bytes.of("*2\r\n+OK\r\n*1\r\n-ERR why\r\n")))
                .hasToString("ERR why");
    }

    private Request randomRequest(int number) {
        return Request.of(Stream.generate(() -> {
                    byte[] word = new byte[random.nextInt(number % 50 == 1 ? 600_000 : 40)];
                    random.nextBytes(word);
                    return word;
                })
                .limit(1 + random.nextInt(number % 50 == 0 ? 20_000 : 4))
                .toList());
    }

    private PrimaryInput intakeOf(byte[] bytes) {
        InputStream input = new ByteArrayInputStream(bytes);
        return new PrimaryInput((target, offset, length) -> {
            int count = input.read(target, offset, Math.min(length, 1 + random.nextInt(9000)));
            if (count < 0) {
                throw new EOFException();
            }
            return count;
        });
    }
}
