package io.mortise.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RdbOutputTest {

    @Test
    void theChecksumIsThatOfRedis() {
        byte[] digits = "123456789".getBytes(StandardCharsets.US_ASCII);

        assertThat(Crc64.update(0, digits, 0, digits.length)).isEqualTo(0xE9C6D914C4B8D9CAL);
    }

    @Test
    void aChecksumCanBeCorrectedForAChangedByte() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            byte[] data = new byte[random.nextInt(1, 5000)];
            random.nextBytes(data);
            long before = Crc64.update(0, data, 0, data.length);
            int index = random.nextInt(data.length);
            int bits = random.nextInt(256);
            data[index] ^= (byte) bits;

            assertThat(Crc64.flip(before, bits, data.length - index - 1L))
                    .isEqualTo(Crc64.update(0, data, 0, data.length));
        }
    }

    @ParameterizedTest
    @CsvSource({"4096, true", "262144, true", "4096, false"})
    void stringsAndNumbersReadBackAsTheyWereWritten(int bufferSize, boolean compresses) throws IOException {
        Random random = new Random(bufferSize);
        List<Bytes> strings = Stream.generate(() -> string(random)).limit(400).toList();
        long[] numbers = random.longs(strings.size())
                .map(bits -> bits >> random.nextInt(64))
                .toArray();
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        RdbOutput output = new RdbOutput(Channels.newChannel(written), bufferSize, compresses);
        for (int index = 0; index < numbers.length; index++) {
            output.string(strings.get(index));
            output.number(numbers[index]);
        }
        output.flush();

        RdbInput input = new RdbInput(Channels.newChannel(new ByteArrayInputStream(written.toByteArray())));
        for (int index = 0; index < numbers.length; index++) {
            assertThat(input.string()).isEqualTo(strings.get(index));
            assertThat(input.number()).isEqualTo(numbers[index]);
        }
        assertThat(input.checksum()).isEqualTo(output.checksum());
        assertThat(written.size() < strings.stream().mapToInt(Bytes::length).sum())
                .isEqualTo(compresses);
    }

    /** An integer, or bytes of any size that are noise up to some point and zeros after it. */
    private static Bytes string(Random random) {
        if (random.nextInt(4) == 0) {
            return Bytes.of(random.nextLong() >> random.nextInt(64));
        }
        byte[] bytes = new byte[random.nextInt(1 << random.nextInt(20)) + 3];
        random.nextBytes(bytes);
        Arrays.fill(bytes, Math.min(bytes.length, random.nextInt(2 * bytes.length)), bytes.length, (byte) 0);
        return Bytes.wrap(bytes, 3, bytes.length - 3);
    }
}
