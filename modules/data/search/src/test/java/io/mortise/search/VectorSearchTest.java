package io.mortise.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VectorSearchTest {

    private static final int DOCUMENTS = 1500;
    private static final int INNER_DIMENSIONS = 8;

    /** With so small a breadth, this many documents are searched through the graph and not one by one. The second graph is quantized. */
    @ParameterizedTest
    @CsvSource({"L2, 8", "COSINE, 64"})
    void theGraphFindsWhatAFlatIndexFindsAfterChangesAndDeletions(String metric, int dimensions) throws Exception {
        Random random = new Random(1);
        try (InProcessServer server = InProcessServer.startShippedWith(new SearchExtension());
                RespClient client = server.connect()) {
            List<Object> shape = List.of("TYPE", "INT8", "DIM", dimensions, "DISTANCE_METRIC", metric);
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
                            : Request.of(
                                    "HSET",
                                    step % DOCUMENTS,
                                    "n",
                                    random.nextInt(100),
                                    "v",
                                    vector(random, dimensions)))
                    .toList());

            for (String filter : List.of("*", "@n:[0 79]", "@n:[0 4]")) {
                int agreed = 0;
                for (int round = 0; round < 30; round++) {
                    ByteString query = vector(random, dimensions);
                    List<ByteString> exact = nearest(client, filter, "flat", query);
                    agreed += (int) nearest(client, filter, "graph", query).stream()
                            .filter(exact::contains)
                            .count();
                }
                assertThat(agreed).as(filter).isGreaterThanOrEqualTo(140);
            }
            for (int round = 0; round < 30; round++) {
                assertTheRadiusIsExact(client, vector(random, dimensions));
            }
        }
    }

    /** The radius lies just inside the distance of the sixth nearest vector. */
    private static void assertTheRadiusIsExact(RespClient client, ByteString query) {
        List<Object> parameters = List.of("PARAMS", 2, "q", query, "DIALECT", 2);
        List<ByteString> sixth = client.require(
                        "FT.SEARCH", "i", "*=>[KNN 6 @flat $q AS d]", "RETURN", 1, "d", "LIMIT", 5, 1, parameters)
                .leaves();
        double radius = Double.parseDouble(sixth.get(3).text()) * 0.9999;
        List<List<ByteString>> found = Stream.of("graph", "flat")
                .map(field -> "@" + field + ":[VECTOR_RANGE " + radius + " $q]")
                .map(range -> client.require("FT.SEARCH", "i", range, "NOCONTENT", parameters)
                        .leaves())
                .toList();
        assertThat(found.get(0)).hasSizeGreaterThan(1).isEqualTo(found.get(1));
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

    /** The components repeat, since a graph cannot search vectors that are random in many dimensions. */
    private static ByteString vector(Random random, int dimensions) {
        byte[] inner = new byte[INNER_DIMENSIONS];
        random.nextBytes(inner);
        byte[] components = new byte[dimensions];
        for (int index = 0; index < dimensions; index++) {
            components[index] = inner[index % INNER_DIMENSIONS];
        }
        return ByteString.of(components);
    }
}
