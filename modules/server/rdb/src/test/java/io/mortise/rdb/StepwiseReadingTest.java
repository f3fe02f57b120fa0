package io.mortise.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What may be larger than the heap reaches a sink a little at a time. */
class StepwiseReadingTest {

    private static final int STEP = 8192;

    /** One byte, repeated by 4,000 matches of 264: 1,056,001 bytes from 12,002. */
    private static final String REPEATS = "0078" + "e0ff00".repeat(4000);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLongStringComesInPieces(boolean compresses) throws IOException {
        byte[] string = repetitive(3 * StringValueReader.LONGEST_WHOLE + 17);
        Bytes written = write(compresses, output -> {
            output.string(Bytes.wrap(string));
            output.string(Bytes.wrap(string));
        });
        RdbInput input = new RdbInput(Channels.newChannel(new ByteArrayInputStream(written.toArray())));
        ValueReader reader = new ValueReader(input);

        assertThat(written.length() < string.length).isEqualTo(compresses);
        assertThat(gather(reader)).isEqualTo(string);
        assertThat(gather(reader)).isEqualTo(string);
        assertThat(input.offset()).isEqualTo(written.length());
    }

    @Test
    void matchesReachBackAcrossPieces() throws IOException {
        assertThat(new String(gather(compressed(12_002, 1_056_001, REPEATS)), US_ASCII))
                .isEqualTo("x".repeat(1_056_001));
    }

    @Test
    void damageInALongCompressedStringIsFound() {
        assertDamaged(compressed(12_002, 1_056_000, REPEATS));
        assertDamaged(compressed(12_002, 1_056_002, REPEATS));
        assertDamaged(compressed(12_001, 1_056_001, REPEATS));
        assertDamaged(compressed(12_003, 1_056_001, REPEATS + "00"));
        assertDamaged(compressed(12_002, 1_056_001, REPEATS.replaceFirst("e0ff00", "e0ff01")));
    }

    @Test
    void aLengthBeyondTheFileIsRefusedBeforeRoomIsMadeForIt(@TempDir Path folder) throws IOException {
        Bytes written = write(false, output -> {
            output.number(2_000_000_000);
            output.bytes(Bytes.wrap(new byte[4 * StringValueReader.PIECE]));
        });
        try (FileChannel file = FileChannel.open(Files.write(folder.resolve("cut"), written.toArray()))) {
            assertThatThrownBy(() -> gather(new ValueReader(new RdbInput(file))))
                    .hasMessage("The data ends early at offset 5");
        }
    }

    @Test
    void aPendingListComesInSteps() throws IOException {
        int pending = 20_000;
        RdbInput input = new RdbInput(write(false, output -> {
            output.bytes(Bytes.wrap(HexFormat.of().parseHex("00" + "000000" + "01" + "01670000")));
            output.number(pending);
            for (int id = 1; id <= pending; id++) {
                output.bytes(Bytes.wrap(ByteBuffer.allocate(25).putLong(id).array()));
            }
            output.bytes(Bytes.wrap(HexFormat.of().parseHex("01" + "0163" + "0000000000000000")));
            output.number(pending);
            for (int id = 1; id <= pending; id++) {
                output.bytes(Bytes.wrap(ByteBuffer.allocate(16).putLong(id).array()));
            }
        }));
        int[] claims = {0};
        ValueSink sink = new ValueChecker(true, DataTypes.NONE) {
            @Override
            public boolean claim(StreamId id, Bytes consumer) {
                claims[0]++;
                return super.claim(id, consumer);
            }
        };
        ValueReader reader = new ValueReader(input);
        reader.begin(RdbEncoding.STREAM_1);

        for (boolean whole = false; !whole; ) {
            long before = input.offset();
            whole = reader.advance(sink, STEP);
            assertThat(input.offset() - before).isLessThan(2 * STEP);
        }
        assertThat(claims[0]).isEqualTo(pending);
    }

    private static void assertDamaged(ValueReader reader) {
        assertThatThrownBy(() -> gather(reader)).hasMessageStartingWith(RdbInput.DAMAGED_COMPRESSION);
    }

    private static ValueReader compressed(int compressedLength, int length, String hex) {
        return new ValueReader(new RdbInput(write(false, output -> {
            output.unsignedByte(LengthPrefix.COMPRESSED);
            output.number(compressedLength);
            output.number(length);
            output.bytes(Bytes.wrap(HexFormat.of().parseHex(hex)));
        })));
    }

    private static byte[] gather(ValueReader reader) throws IOException {
        GrowingBuffer gathered = new GrowingBuffer(length -> new byte[(int) length]);
        ValueSink sink = new ValueChecker(true, DataTypes.NONE) {
            @Override
            public void stringPiece(int length, int offset, Bytes piece) {
                assertThat(offset).isEqualTo(gathered.written().length());
                assertThat(piece.length()).isLessThan(2 * StringValueReader.PIECE);
                gathered.write(ByteBuffer.wrap(piece.toArray()));
            }
        };
        reader.begin(RdbEncoding.STRING);
        for (boolean whole = false; !whole; ) {
            whole = reader.advance(sink, STEP);
        }
        return gathered.written().toArray();
    }

    private static Bytes write(boolean compresses, Consumer<RdbOutput> content) {
        GrowingBuffer written = new GrowingBuffer(length -> new byte[(int) length]);
        RdbOutput output = new RdbOutput(written, 1 << 18, compresses);
        content.accept(output);
        output.flush();
        return written.written();
    }

    /** Noise, and runs that repeat what came up to 8 KB before. */
    private static byte[] repetitive(int length) {
        Random random = new Random(length);
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        for (int index = 8192; index < length; index += random.nextInt(40)) {
            int distance = 1 + random.nextInt(1 << random.nextInt(14));
            for (int end = Math.min(length, index + random.nextInt(600)); index < end; index++) {
                bytes[index] = bytes[index - distance];
            }
        }
        return bytes;
    }
}
