package io.mortise.distribution.cluster;

import static io.mortise.distribution.cluster.ClusterNodes.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.RequestSyntax;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.search.schemafields.TagField;

/** A cluster must answer as a standalone server with the same keys does, while shards join, slots move and nodes fail. */
@Tag("slow")
class ClusterSearchIT {

    private static final int ITEMS = 600;
    private static final String PASSWORD = "secret";
    private static final List<String> WORDS = List.of("red", "blue", "running", "shoes", "hat");
    private static final String VECTOR = " PARAMS 2 q \"\\x00\\x00\\x00\\x3f\\x00\\x00\\x00\\x3f\" DIALECT 2";

    /** Each has one right answer, since no two items have the same price, score or distance. */
    private static final List<String> QUERIES = List.of(
            "FT.SEARCH items * LIMIT 0 0",
            "FT.SEARCH shop \"run @colour:{c1|c2}\" SORTBY price DESC LIMIT 5 12 WITHSORTKEYS HIGHLIGHT",
            "FT.SEARCH items * WITHSCORES NOCONTENT LIMIT 3 20",
            "FT.SEARCH items sneakers SORTBY price RETURN 1 name LIMIT 0 1000",
            "FT.SEARCH items \"*=>[KNN 7 @v $q AS d]\" RETURN 1 d SORTBY d" + VECTOR,
            "FT.SEARCH items \"@price:[0 300]=>[KNN 20 @v $q]\" NOCONTENT SORTBY price LIMIT 2 5" + VECTOR,
            "FT.SEARCH items \"*=>[KNN 20 @v $q]\" LIMIT 0 0" + VECTOR,
            "FT.SEARCH items \"@v:[VECTOR_RANGE 0.02 $q]\" NOCONTENT SORTBY price LIMIT 0 100" + VECTOR,
            "FT.AGGREGATE items * GROUPBY 1 @colour REDUCE COUNT 0 AS n REDUCE QUANTILE 2 @price 0.5 AS m SORTBY 1 @colour",
            "FT.AGGREGATE items red LOAD * APPLY \"@price % 7\" AS r FILTER \"@r > 2\" SORTBY 2 @price DESC LIMIT 4 6",
            "FT.AGGREGATE items * LOAD 2 __key name APPLY \"split(@name, ' ')\" AS w SORTBY 1 @price MAX 5",
            "FT.AGGREGATE items \"*=>[KNN 9 @v $q AS d]\" FILTER \"@price > 100\" LIMIT 1 4" + VECTOR,
            "FT.TAGVALS items colour",
            "FT.SPELLCHECK items \"shoos hut red\" TERMS INCLUDE words",
            "FT.SYNDUMP items",
            "FT.EXPLAIN items \"red -hat\"",
            "FT._LIST",
            "FT.SEARCH items \"(red\"",
            "FT.SEARCH nothing *",
            "FT.AGGREGATE items * APPLY @name AS x");

    /** How many of the queries are meant to fail. */
    private static final int ERRORS = 3;

    private final Testbed testbed;
    private final ProxiedNode standalone;
    private final ProxiedNode a;
    private final ProxiedNode b;
    private final ProxiedNode c;
    private final ProxiedNode replica;

    ClusterSearchIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        testbed = new Testbed(folder);
        standalone = testbed.add("standalone", Product.MORTISE).configure("save \"\"");
        a = ClusterNodes.add(testbed, "a", Product.MORTISE);
        b = ClusterNodes.add(testbed, "b", Product.MORTISE, "storage-engine mapdb");
        c = ClusterNodes.add(testbed, "c", Product.MORTISE);
        replica = ClusterNodes.add(testbed, "replica", Product.MORTISE);
    }

    @AfterEach
    void takeDown() throws IOException {
        testbed.close();
    }

    @Test
    void aQueryHasTheKeysOfEveryShardOrFails() {
        Testbed.start(List.of(standalone, a, b, c, replica));
        require(a, "CLUSTER ADDSLOTSRANGE 0 8191");
        require(b, "CLUSTER ADDSLOTSRANGE 8192 16383");
        meet(b);
        meet(replica);
        Await.until(
                "the replica follows a",
                PATIENCE,
                () -> !call(replica, "CLUSTER REPLICATE " + ClusterNodes.id(a)).isError());
        ClusterNodes.awaitInfo(List.of(a, b, replica), "state", "ok");
        ClusterNodes.awaitInfo(List.of(replica), "my_in_sync", 1);

        define();
        assertThat(QUERIES)
                .filteredOn(query -> call(standalone, query).isError())
                .hasSize(ERRORS);
        List.of(a, b, replica).forEach(this::compare);
        assertThat(call(a, "FT.INFO shop").toString()).contains("\"num_docs\", :" + ITEMS);
        readCursor();
        limitToAUsersKeys();
        addShardWhileQuerying();
        interruptAMove();
        loseAShard();
        failOver();
        flushAndDrop();
    }

    private void define() {
        both(
                b,
                "FT.CREATE items PREFIX 1 item: SCORE_FIELD rank SCHEMA name TEXT colour TAG"
                        + " v VECTOR HNSW 6 TYPE FLOAT32 DIM 2 DISTANCE_METRIC L2");
        Random random = new Random(1);
        try (RespClient alone = standalone.connect();
                RespClient first = a.connect();
                RespClient second = b.connect()) {
            for (int item = 0; item < ITEMS; item++) {
                String name = WORDS.get(random.nextInt(WORDS.size())) + " " + WORDS.get(random.nextInt(WORDS.size()));
                byte[] vector = ByteBuffer.allocate(2 * Float.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .putFloat(random.nextFloat())
                        .putFloat(random.nextFloat())
                        .array();
                Request write = Request.of(
                        "HSET",
                        "item:" + item,
                        List.of("name", name, "colour", "c" + item % 9, "price", item),
                        List.of("rank", (item * 7 % ITEMS) / (double) ITEMS, "v", vector));
                assertThat(alone.call(write)).hasToString(":5");
                assertThat(first.call(write).isError() ? second.call(write).toString() : ":5")
                        .isEqualTo(":5");
            }
        }
        both(a, "FT.ALTER items SCHEMA ADD price NUMERIC SORTABLE");
        both(b, "FT.ALIASADD shop items");
        both(b, "FT.SYNUPDATE items group shoes sneakers");
        both(b, "FT.DICTADD words hot shoots");
        both(a, "FT.CREATE items SCHEMA other TEXT");
        try (RespClient client = a.connect()) {
            client.require("MULTI");
            client.require("FT.SEARCH", "items", "*");
            client.require("FT.DROPINDEX", "items", "DD");
            assertThat(client.call("EXEC").elements())
                    .hasSize(2)
                    .allSatisfy(reply -> assertThat(reply.text()).endsWith("cannot run in a transaction or script"));
        }
    }

    private void readCursor() {
        List<String> prices = new ArrayList<>();
        Reply page = require(b, "FT.AGGREGATE items * SORTBY 1 @price MAX 10000 WITHCURSOR COUNT 250");
        while (true) {
            page.elements().get(0).elements().stream()
                    .skip(1)
                    .forEach(row -> prices.add(row.elements().get(1).text()));
            if (page.elements().get(1).integer() == 0) {
                break;
            }
            page = require(b, "FT.CURSOR READ items " + page.elements().get(1).integer());
        }
        assertThat(prices)
                .isEqualTo(IntStream.range(0, ITEMS).mapToObj(Integer::toString).toList());
    }

    /** Only the client's node knows the user. */
    private void limitToAUsersKeys() {
        both(b, "ACL SETUSER ann on nopass +@all %R~item:1* %W~item:2*");
        try (RespClient expected = standalone.connect();
                RespClient actual = b.connect()) {
            List.of(expected, actual).forEach(client -> client.require("AUTH", "ann", "x"));
            List.of(expected, actual).forEach(client -> client.require("HELLO", 3));
            compare(expected, actual);
            assertThat(actual.call("FT.SEARCH", "items", "*").toString()).contains("+total_results: :111");
            assertThat(actual.call("FT.DROPINDEX", "items", "DD").text()).startsWith("NOPERM");
        }

        require(b, "ACL SETUSER nodes on >" + PASSWORD + " +@search ~item:1*");
        require(a, "CONFIG SET masteruser nodes masterauth " + PASSWORD);
        require(b, "CLIENT KILL TYPE normal"); // A connection that is open keeps its user.
        assertThat(call(a, "FT.SEARCH items *").text()).contains("masteruser needs permission to read all keys");
        require(b, "ACL SETUSER nodes allkeys");
        compare(a);
        require(a, "CONFIG SET masteruser \"\" masterauth \"\"");
        require(b, "ACL DELUSER nodes");
    }

    private void addShardWhileQuerying() {
        meet(c);
        Await.until(
                "the new node has the index before any query asks for it",
                PATIENCE,
                () -> require(c, "INFO search").text().contains("search_number_of_indexes:1"));
        ClusterNodes.awaitInfo(List.of(a, b, c), "known_nodes", 4);
        ClusterNodes.awaitInfo(List.of(c), "state", "ok");
        List<Long> slots = IntStream.range(0, 40)
                .mapToObj(item -> require(a, "CLUSTER KEYSLOT item:" + item).integer())
                .filter(slot -> slot >= 8192)
                .distinct()
                .toList();
        require(
                b,
                "CLUSTER MIGRATESLOTS SLOTSRANGE "
                        + String.join(
                                " ",
                                slots.stream().map(slot -> slot + " " + slot).toList()) + " NODE "
                        + ClusterNodes.id(c));
        CompletableFuture<Void> moved = CompletableFuture.runAsync(() -> Await.until(
                "the slots have moved",
                PATIENCE,
                () -> require(b, "CLUSTER GETSLOTMIGRATIONS").toString().contains("\"success\"")));
        do {
            compare(a);
        } while (!moved.isDone());
        moved.join();
        assertThat(require(c, "DBSIZE").integer()).isGreaterThanOrEqualTo(slots.size());
        compare(c);
    }

    private void interruptAMove() {
        require(c, "CLUSTER SETSLOT 5 IMPORTING " + ClusterNodes.id(a));
        require(a, "CLUSTER SETSLOT 5 MIGRATING " + ClusterNodes.id(c));
        awaitError(b, "FT.SEARCH items * TIMEOUT 300", "TRYAGAIN Hash slot 5 is moving");
        require(a, "CLUSTER SETSLOT 5 NODE " + ClusterNodes.id(c));
        compare(b);
    }

    private void loseAShard() {
        c.pause();
        assertThat(call(a, "FT.SEARCH items * TIMEOUT 200")).hasToString("-Timeout limit was reached");
        c.kill();
        for (String request : List.of(
                "FT.SEARCH items *",
                "FT.AGGREGATE items *",
                "FT.TAGVALS items colour",
                "FT.INFO items",
                "FT.ALIASDEL shop")) {
            assertThat(call(a, request).text()).as(request).startsWith("CLUSTERDOWN");
        }
        c.start();
        awaitAnswers(a, c);
    }

    private void failOver() {
        ClusterNodes.awaitInfo(List.of(replica), "my_in_sync", 1);
        a.kill();
        Await.until(
                "the replica has taken over",
                PATIENCE,
                () -> ClusterNodes.isPrimary(replica)
                        || !call(replica, "CLUSTER FAILOVER FORCE").isError());
        awaitAnswers(b, c, replica);
        both(c, "FT.ALIASADD store items");
        both(replica, "FT.SEARCH store * LIMIT 0 0");
    }

    private void flushAndDrop() {
        long left = ITEMS - require(c, "DBSIZE").integer();
        require(c, "FLUSHALL");
        assertThat(call(c, "FT.SEARCH shop * LIMIT 0 0")).hasToString("[:" + left + "]");

        try (RedisClusterClient jedis = RedisClusterClient.builder()
                .nodes(Set.of(new HostAndPort("127.0.0.1", b.port())))
                .clientConfig(DefaultJedisClientConfig.builder()
                        .timeoutMillis((int) PATIENCE.toMillis())
                        .build())
                .build()) {
            assertThat(jedis.ftCreate("colours", TagField.of("colour"))).isEqualTo("OK");
            assertThat(jedis.ftSearch("colours", "*").getTotalResults()).isEqualTo(left);
            assertThat(jedis.ftDropIndexDD("shop")).isEqualTo("OK");
        }
        for (ProxiedNode primary : List.of(b, c, replica)) {
            assertThat(call(primary, "DBSIZE")).hasToString(":0");
            assertThat(require(primary, "INFO search").text()).contains("search_number_of_indexes:1");
        }
        List.of(b, c, replica).forEach(primary -> require(primary, "FLUSHALL"));
        assertThat(call(b, "FT._LIST")).hasToString("[]");
    }

    private void meet(ProxiedNode node) {
        require(a, "CLUSTER MEET 127.0.0.1 " + node.port());
    }

    private void awaitAnswers(ProxiedNode... nodes) {
        for (ProxiedNode node : nodes) {
            Await.until(node + " answers", PATIENCE, () -> {
                Reply total = call(node, "FT.SEARCH items * LIMIT 0 0");
                assertThat(total.isError() ? ITEMS : total.elements().get(0).integer())
                        .isEqualTo(ITEMS);
                return !total.isError();
            });
            compare(node);
        }
    }

    private static void awaitError(ProxiedNode node, String request, String start) {
        Await.until(
                request + " gets " + start,
                PATIENCE,
                () -> call(node, request).text().startsWith(start));
    }

    private void compare(ProxiedNode node) {
        try (RespClient expected = standalone.connect();
                RespClient actual = node.connect()) {
            compare(expected, actual);
        }
    }

    private static void compare(RespClient expected, RespClient actual) {
        for (String query : QUERIES) {
            Request request = RequestSyntax.parse(query);
            assertThat(actual.call(request).toString())
                    .as(query)
                    .isEqualTo(expected.call(request).toString());
        }
    }

    private void both(ProxiedNode node, String request) {
        assertThat(call(node, request)).as(request).isEqualTo(call(standalone, request));
    }

    private static Reply call(ProxiedNode node, String request) {
        return ClusterNodes.call(node, RequestSyntax.parse(request).arguments());
    }

    private static Reply require(ProxiedNode node, String request) {
        return ClusterNodes.require(node, RequestSyntax.parse(request).arguments());
    }
}
