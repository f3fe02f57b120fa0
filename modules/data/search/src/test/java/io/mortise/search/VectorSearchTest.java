package io.mortise.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VectorSearchTest {

    private static final int DOCUMENTS = 1500;
    private static final int DIMENSIONS = 8;

    /** With so small a breadth, this many documents are searched through the graph and not one by one. */
    @Test
    void theGraphFindsWhatAFlatIndexFindsAfterChangesAndDeletions() throws Exception {
        Random random = new Random(1);
        try (InProcessServer server = InProcessServer.startShippedWith(new SearchExtension());
                RespClient client = server.connect()) {
            List<Object> shape = List.of("TYPE", "INT8", "DIM", DIMENSIONS, "DISTANCE_METRIC", "L2");
            client.require(
                    "FT.CREATE",
                    "i",
                    "SCHEMA",
                    "n",
                    "NUMERIC",
                    "v",
                    "AS",
                    "flat",
                    "VECTOR",
                    "FLAT",
                    6,
                    shape,
                    "v",
                    "AS",
                    "graph",
                    "VECTOR",
                    "HNSW",
                    10,
                    shape,
                    "EF_CONSTRUCTION",
                    40,
                    "EF_RUNTIME",
                    20);
            client.pipeline(IntStream.range(0, 2 * DOCUMENTS)
                    .mapToObj(step -> step % 5 == 4
                            ? Request.of("DEL", random.nextInt(DOCUMENTS))
                            : Request.of("HSET", step % DOCUMENTS, "n", random.nextInt(100), "v", vector(random)))
                    .toList());

            for (String filter : List.of("*", "@n:[0 79]", "@n:[0 4]")) {
                int agreed = 0;
                for (int round = 0; round < 30; round++) {
                    ByteString query = vector(random);
                    List<ByteString> exact = nearest(client, filter, "flat", query);
                    agreed += (int) nearest(client, filter, "graph", query).stream()
                            .filter(exact::contains)
                            .count();
                }
                assertThat(agreed).as(filter).isGreaterThanOrEqualTo(140);
            }
        }
    }

    private static List<ByteString> nearest(RespClient client, String filter, String field, ByteString query) {
        return client.require(
                        "FT.SEARCH",
                        "i",
                        filter + "=>[KNN 5 @" + field + " $q]",
                        "NOCONTENT",
                        "PARAMS",
                        2,
                        "q",
                        query,
                        "DIALECT",
                        2)
                .leaves()
                .subList(1, 6);
    }

    private static ByteString vector(Random random) {
        byte[] components = new byte[DIMENSIONS];
        random.nextBytes(components);
        return ByteString.of(components);
    }
}
