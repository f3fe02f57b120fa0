package io.mortise.probabilistic;

import io.mortise.client.Request;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded requests for one key of each type. The keys are small, so that they grow, collide, decay and compress all the time. */
final class RandomRequests {

    static final List<String> KEYS = List.of("bloom", "cuckoo", "counts", "top", "digest");

    private final Random random;

    RandomRequests(long seed) {
        random = new Random(seed);
    }

    /** The two filters are left to be created with the server's settings. */
    List<Request> creations() {
        return List.of(
                Request.of("CMS.INITBYDIM", "counts", 1 + random.nextInt(30), 3),
                Request.of("TOPK.RESERVE", "top", 1 + random.nextInt(8), 4, 2, 0.9),
                Request.of("TDIGEST.CREATE", "digest", "COMPRESSION", 1 + random.nextInt(30)));
    }

    List<Request> next(int count) {
        return Stream.generate(() -> forKey(KEYS.get(random.nextInt(KEYS.size()))))
                .limit(count)
                .toList();
    }

    Request forKey(String key) {
        List<Request> choices = switch (key) {
            case "bloom" ->
                List.of(
                        Request.of("BF.ADD", key, item()),
                        Request.of("BF.MADD", key, items()),
                        Request.of("BF.MEXISTS", key, items()),
                        Request.of("BF.INFO", key),
                        Request.of("BF.DEBUG", key),
                        Request.of("BF.SCANDUMP", key, random.nextInt(3)));
            case "cuckoo" ->
                List.of(
                        Request.of("CF.ADD", key, item()),
                        Request.of("CF.INSERTNX", key, "ITEMS", items()),
                        Request.of("CF.DEL", key, item()),
                        Request.of("CF.COMPACT", key),
                        Request.of("CF.COUNT", key, item()),
                        Request.of("CF.INFO", key));
            case "counts" ->
                List.of(
                        Request.of("CMS.INCRBY", key, item(), random.nextInt(100)),
                        Request.of("CMS.QUERY", key, items()),
                        Request.of("CMS.MERGE", key, 2, key, key, "WEIGHTS", 2, -1));
            case "top" ->
                List.of(
                        Request.of("TOPK.ADD", key, items()),
                        Request.of("TOPK.INCRBY", key, item(), random.nextInt(50)),
                        Request.of("TOPK.LIST", key, "WITHCOUNT"),
                        Request.of("TOPK.COUNT", key, items()));
            default ->
                List.of(
                        Request.of("TDIGEST.ADD", key, values()),
                        Request.of("TDIGEST.ADD", key, random.nextGaussian()),
                        Request.of("TDIGEST.QUANTILE", key, 0, random.nextDouble(), 1),
                        Request.of("TDIGEST.RANK", key, values()),
                        Request.of("TDIGEST.TRIMMED_MEAN", key, 0.1, 0.8),
                        random.nextInt(20) == 0
                                ? Request.of("TDIGEST.MERGE", key, 1, key, "OVERRIDE")
                                : Request.of("TDIGEST.MAX", key));
        };
        return choices.get(random.nextInt(choices.size()));
    }

    private String item() {
        return switch (random.nextInt(20)) {
            case 0 -> "";
            case 1 -> "with\0zero";
            default -> "item" + random.nextInt(1 + random.nextInt(400));
        };
    }

    private List<String> items() {
        return Stream.generate(this::item).limit(1 + random.nextInt(10)).toList();
    }

    /** Whole numbers, so that centroids often have the same mean. */
    private List<Integer> values() {
        return random.ints(1 + random.nextInt(20), -10, 10).boxed().toList();
    }
}
