package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

@WithServers
@NeedsPeer
class DamagedPayloadIT {

    private static final int FOOTER_SIZE = 10;
    private static final int ROUNDS_PER_PAYLOAD = 120;

    /** The damage gets a matching checksum, so that it reaches the reader. */
    @Test
    void aDamagedPayloadGivesAWholeValueOrChangesNothing(Servers servers) {
        Random random = new Random(TestOptions.seed());
        List<byte[]> payloads = new ArrayList<>(smallPayloads(servers.mortise()));
        payloads.addAll(smallPayloads(servers.peer(Peer.REDIS_7_4)));
        Set<String> outcomes = new TreeSet<>();

        try (RespClient client = servers.mortise().connect()) {
            for (byte[] payload : payloads) {
                for (int round = 0; round < ROUNDS_PER_PAYLOAD; round++) {
                    outcomes.add(restore(client, damage(payload, random)));
                }
            }
        }

        assertThat(outcomes).containsExactly("+OK", "-ERR Bad data format");
    }

    private static String restore(RespClient client, byte[] payload) {
        List<Reply> replies = client.pipeline(List.of(
                Request.of("SET", "key", "before"),
                Request.of("RESTORE", "key", 0, payload, "REPLACE"),
                Request.of("MGET", "key"),
                Request.of("DUMP", "key")));
        if (replies.get(1).isError()) {
            assertThat(replies.get(2).leaves()).containsExactly(ByteString.of("before"));
        } else if (!(replies.get(3) instanceof Reply.Absent)) {
            client.require("RESTORE", "again", 0, replies.get(3).bytes(), "REPLACE");
        }
        return replies.get(1).toString();
    }

    private static List<byte[]> smallPayloads(ServerProcess server) {
        RandomDataset.fill(server, TestOptions.seed(), true, 0);
        try (RespClient client = server.connect()) {
            return client.require("KEYS", "*").leaves().stream()
                    .sorted()
                    .map(key -> client.require("DUMP", key).bytes().toArray())
                    .filter(payload -> payload.length < 2000)
                    .toList();
        }
    }

    private static byte[] damage(byte[] payload, Random random) {
        int length = payload.length - FOOTER_SIZE;
        byte[] body = Arrays.copyOf(payload, random.nextInt(10) == 0 ? 1 + random.nextInt(length) : length);
        for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
            int index = random.nextInt(body.length);
            body[index] = (byte) (random.nextBoolean() ? random.nextInt() : body[index] + random.nextInt(-2, 3));
        }
        ByteBuffer sealed = ByteBuffer.allocate(body.length + FOOTER_SIZE).order(ByteOrder.LITTLE_ENDIAN);
        sealed.put(body).putShort((short) 12);
        long checksum = 0;
        for (int bit = 0; bit < Byte.SIZE * sealed.position(); bit++) {
            boolean differs = ((checksum ^ (sealed.get(bit / Byte.SIZE) >> (bit % Byte.SIZE))) & 1) != 0;
            checksum = (checksum >>> 1) ^ (differs ? 0x95AC9329AC4BC9B5L : 0);
        }
        return sealed.putLong(checksum).array();
    }
}
