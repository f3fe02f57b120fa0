package io.mortise.distribution.benchmark;

import io.mortise.client.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The data that scenarios start with: the request that stores item 0, item 1 and so on. */
final class Items {

    static final String VALUE = "v".repeat(64);
    static final String GET = "GET key:<any>";
    static final String SET = "SET key:<any> " + VALUE;
    static final int HASH_FIELDS = 10;

    private Items() {}

    static Request string(int item) {
        return Request.of("SET", "key:" + Traffic.digits(item), VALUE);
    }

    static Request smallHash(int item) {
        return hash(item, field -> "v".repeat(16));
    }

    static Request hash(int item, IntFunction<String> values) {
        List<String> pairs = new ArrayList<>();
        for (int field = 0; field < HASH_FIELDS; field++) {
            pairs.addAll(List.of("field" + field, values.apply(field)));
        }
        return Request.of("HSET", "hash:" + Traffic.digits(item), pairs);
    }

    static Request hashField(int item) {
        return Request.of("HSET", "hash", Traffic.digits(item), VALUE);
    }

    static Request listElement(int item) {
        return Request.of("RPUSH", "list", Traffic.digits(item) + VALUE.substring(12));
    }

    static Request member(int item) {
        return Request.of("SADD", "set", "m" + Traffic.digits(item));
    }

    /** The order of the scores has nothing to do with the order in which the members are added. */
    static Request scoredMember(int item) {
        return Request.of(
                "ZADD", "zset", Integer.remainderUnsigned(item * 0x9E3779B9, 1_000_000), Traffic.digits(item));
    }

    static Request streamEntry(int item) {
        return Request.of("XADD", "stream", item + "-1", "field", VALUE);
    }

    /** Places lie on a grid of about 550 m, so that a search finds about ten. */
    static Request place(int item) {
        int column = item % 300;
        int row = item / 300;
        return Request.of("GEOADD", "places", column * 0.005, row * 0.005, Traffic.digits(item));
    }
}
