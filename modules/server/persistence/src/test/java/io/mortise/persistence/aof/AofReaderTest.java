package io.mortise.persistence.aof;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.client.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AofReaderTest {
    private final List<List<List<Bytes>>> blocks = new ArrayList<>();
    private final List<Integer> blockEnds = new ArrayList<>();
    private final RandomGenerator random = new SplittableRandom(1);
    private final byte[] sound = generate();

    @TempDir
    Path folder;

    @Test
    void aCutAnywhereLeavesExactlyTheWholeBlocksBeforeIt() throws IOException {
        for (int length = 0; length <= sound.length; length++) {
            int cut = length;
            int whole = (int) blockEnds.stream().filter(end -> end <= cut).count();
            assertThat(read(Arrays.copyOf(sound, cut))).as("cut at %d", cut).isEqualTo(blocks.subList(0, whole));
        }
    }

    @Test
    void aFlippedBitIsFoundUnlessItOnlySpoilsTheLastSeal() throws IOException {
        for (int bit = 0; bit < 8 * (sound.length - Seal.LENGTH); bit++) {
            byte[] damaged = sound.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            assertThatThrownBy(() -> read(damaged), "bit %d", bit).isInstanceOf(DamageException.class);
        }
    }

    @Test
    void anOverwrittenRunIsFoundOrChangesNothing() throws IOException {
        for (int trial = 0; trial < 2000; trial++) {
            byte[] damaged = sound.clone();
            int length = random.nextInt(1, 40);
            int room = sound.length - Seal.LENGTH - length;
            System.arraycopy(sound, random.nextInt(room), damaged, random.nextInt(room), length);
            try {
                assertThat(read(damaged)).as("trial %d", trial).isEqualTo(blocks);
            } catch (DamageException found) {
                assertThat(found).hasMessageContaining("offset");
            }
        }
    }

    @Test
    void aHugeLengthAllocatesNothing() throws IOException {
        assertThat(read(Bytes.of("*2000000000\r\n$2000000000\r\nx").toArray())).isEmpty();
    }

    @Test
    void aTornValueThatHoldsSealsIsStillOnlyTorn() throws IOException {
        byte[] command = Request.of("SET", "backup", sound).encode();

        assertThat(read(Arrays.copyOf(command, command.length - 3))).isEmpty();
    }

    private List<List<List<Bytes>>> read(byte[] content) throws IOException {
        Path file = folder.resolve("file.aof");
        Files.deleteIfExists(file);
        List<List<List<Bytes>>> read = new ArrayList<>();
        try (AofReader reader = new AofReader(Files.write(file, content), 0)) {
            for (List<List<Bytes>> block = reader.next(); block != null; block = reader.next()) {
                read.add(block);
            }
        }
        return read;
    }

    private byte[] generate() {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int write = 0; write < 4; write++) {
            int start = file.size();
            for (int size = 1; size <= 2; size++) {
                appendBlock(file, size);
            }
            CRC32C checksum = new CRC32C();
            checksum.update(file.toByteArray(), start, file.size() - start);
            file.writeBytes(Seal.of(file.size(), checksum.getValue()));
        }
        return file.toByteArray();
    }

    private void appendBlock(ByteArrayOutputStream file, int size) {
        List<List<Bytes>> block = new ArrayList<>();
        file.writeBytes(size > 1 ? Request.of("MULTI").encode() : new byte[0]);
        while (block.size() < size) {
            byte[] value = new byte[random.nextInt(20)];
            random.nextBytes(value);
            block.add(List.of(Bytes.of("SET"), Bytes.of("key"), Bytes.wrap(value)));
            file.writeBytes(Request.of("SET", "key", value).encode());
        }
        file.writeBytes(size > 1 ? Request.of("EXEC").encode() : new byte[0]);
        blocks.add(block);
        blockEnds.add(file.size());
    }
}
