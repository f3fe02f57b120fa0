package io.mortise.search;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.server.InProcessServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Damaged and oversized input, timeouts, memory and cursors. */
class SearchLimitsTest {

    private static final List<String> QUERIES = List.of(
            "(red | \"blue hat\") -@t:{a\\,b | c*} ~%%shoe%% @n:[(1 +inf]",
            "@title|body:(w'r?d*' *at)=>{$weight: 2; $slop: 1; $inorder: true} ismissing(@t)",
            "(@g:[1 2 3 km] | @n>=$n)=>[KNN $n @v $v EF_RUNTIME 5 AS d]=>{$yield_distance_as: e}",
            "@v:[VECTOR_RANGE 1.5 $v]=>{$epsilon: 0.1} 'red hat' $n");
    private static final List<String> EXPRESSIONS = List.of(
            "!(@n + 1.5e3 * -@n ^ 2 % 7 >= $n) || exists(@t) && 'a\\'' != \"b\"",
            "format('%s %%', substr(upper(@t), -1, 2), split(@t, ',', ' '))",
            "case(dayofweek(parsetime(timefmt(@n, '%F %T'), '%Y-%m-%e %z')), geodistance('1,2', 3, 4), null)");
    private static final String DAMAGE = "()[]{}|-~@:;$%*\"'\\=>, 0e.w\0é";

    private static InProcessServer server;
    private RespClient client;

    @BeforeAll
    static void start() throws Exception {
        server = InProcessServer.startShippedWith(new SearchExtension());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createIndex() {
        client = server.connect();
        client.require("FLUSHALL");
        client.require(
                "FT.CREATE",
                "i",
                List.of(("SCHEMA title TEXT body TEXT t TAG SORTABLE INDEXMISSING n NUMERIC SORTABLE g GEO"
                                + " v VECTOR HNSW 6 TYPE INT8 DIM 2 DISTANCE_METRIC COSINE")
                        .split(" ", -1)));
        client.require("HSET", "a", "title", "red hat", "t", "c,d", "n", 2, "g", "1,2", "v", "ab");
    }

    @AfterEach
    void disconnect() {
        client.require("CONFIG", "SET", "maxmemory", 0);
        client.close();
    }

    @Test
    void aDamagedQueryGetsResultsOrAnErrorThatNamesItsPlace() {
        Random random = new Random(Long.getLong("seed", 1));
        QUERIES.forEach(query -> assertThat(search(query, 2).elements()).isNotEmpty());
        for (int round = 0; round < 3000; round++) {
            String query = damaged(QUERIES, random);
            Reply reply = search(query, 1 + random.nextInt(2));
            if (reply.isError()) {
                assertThat(reply.text())
                        .as(query)
                        .containsPattern(" at offset \\d+ near |^Invalid GeoFilter|already exists");
            }
        }
    }

    @Test
    void aDamagedExpressionGetsAValueOrAnErrorOfItsOwn() {
        Random random = new Random(Long.getLong("seed", 1));
        EXPRESSIONS.forEach(
                expression -> assertThat(apply(expression).elements()).hasSize(2));
        for (int round = 0; round < 2000; round++) {
            String expression = damaged(EXPRESSIONS, random);
            assertThat(apply(expression).toString()).as(expression).doesNotStartWith("-ERR");
        }
    }

    @Test
    void hugeAndDeepInputIsRefusedAndALongChainIsNot() {
        assertThat(search("(".repeat(100_000), 2).text())
                .startsWith("Syntax error: more than 128 levels of nesting at offset 128");
        assertThat(search("-".repeat(100_000), 1).text()).contains("levels of nesting");
        assertThat(search("x ".repeat(200_000), 2).text()).contains("more than 100000 parts");
        assertThat(search("x".repeat(2 << 20), 2).text()).contains("longer than 1048576 characters");
        assertThat(search("red" + "=>{$weight:2}".repeat(1000), 2).text()).startsWith("Syntax error at offset");
        assertThat(apply("abs(".repeat(100_000)).text()).contains("levels of nesting");
        assertThat(apply("1" + "+1".repeat(20_000))).hasToString("[:1, [\"x\", \"20001\"]]");
    }

    @Test
    void aQueryEndsAtItsTimeout() {
        fill(3000);
        String slow = "%%%wordy%%% | ".repeat(20_000) + "x";

        assertThat(client.call("FT.SEARCH", "i", slow, "TIMEOUT", 1).text()).isEqualTo("Timeout limit was reached");
    }

    @Test
    void aParameterCannotMakeAShortQueryHuge() {
        List<Object> parameters = List.of("PARAMS", 2, "p", "x".repeat(1 << 20), "DIALECT", 2);

        assertThat(client.call("FT.SEARCH", "i", "$p ".repeat(50_000), parameters)
                        .text())
                .startsWith("Syntax error: the parameters add up to more than 16777216 bytes at offset 48");
        assertThat(client.call("FT.AGGREGATE", "i", "*", "FILTER", "$p || ".repeat(50_000) + "1", parameters)
                        .text())
                .contains("the parameters add up");
    }

    /** Without the timeout, each of these would work on its one row for many minutes. */
    @Test
    void anExpressionOnLargeValuesEndsAtItsTimeout() {
        client.require("HSET", "a", "whole", "x".repeat(8 << 20), "half", "x".repeat(4 << 20) + "y");
        for (String slow : List.of("strlen(upper(@whole)) + ".repeat(40_000) + "1", "contains(@whole, @half)")) {
            assertThat(client.call("FT.AGGREGATE", "i", "*", "LOAD", 2, "whole", "half", "FILTER", slow, "TIMEOUT", 300)
                            .text())
                    .isEqualTo("Timeout limit was reached");
        }
    }

    @Test
    void anIndexCountsTowardsMaxmemoryUntilItsKeysAreGone() {
        long empty = indexBytes();
        fill(2000);
        long used = Long.parseLong(server.info("memory", "used_memory"));
        assertThat(indexBytes()).isBetween(500_000L, used);

        client.require("CONFIG", "SET", "maxmemory", used - indexBytes() / 2);
        assertThat(client.call("HSET", "more", "n", 1).text()).startsWith("OOM");

        client.require(
                "DEL", IntStream.range(0, 2000).mapToObj(number -> "k" + number).toList());
        assertThat(indexBytes()).isEqualTo(empty);
    }

    @Test
    void aTransactionCannotWaitForAnIndexAndGetsNoPartOfIt() {
        client.require("MULTI");
        client.require("FT.CREATE", "j", "SCHEMA", "n", "NUMERIC");
        client.require("FT.SEARCH", "j", "*");

        assertThat(client.call("EXEC").elements().get(1).text()).startsWith("LOADING the index j is not ready");
        assertThat(client.call("FT.SEARCH", "j", "*", "NOCONTENT")).hasToString("[:1, \"a\"]");
    }

    @Test
    void aCursorGivesEachRowOnce() {
        fill(24);
        List<String> keys = new ArrayList<>();
        Reply page = client.require("FT.AGGREGATE", "i", "*", "LOAD", 1, "__key", "WITHCURSOR", "COUNT", 10);
        for (int pages = 1; ; pages++) {
            page.elements().get(0).elements().stream()
                    .skip(1)
                    .forEach(row -> keys.add(row.elements().get(1).text()));
            if (page.elements().get(1).integer() == 0) {
                assertThat(pages).isEqualTo(3);
                break;
            }
            page = client.require(
                    "FT.CURSOR", "READ", "i", page.elements().get(1).integer());
        }
        assertThat(keys).hasSize(25).doesNotHaveDuplicates();
    }

    private void fill(int count) {
        client.pipeline(IntStream.range(0, count)
                .mapToObj(number -> Request.of(
                        "HSET",
                        "k" + number,
                        "title",
                        "word" + number + " running",
                        "n",
                        number,
                        "t",
                        "t" + number % 7))
                .toList());
    }

    private static long indexBytes() {
        return Long.parseLong(server.info("search", "search_used_memory_indexes"));
    }

    private Reply search(String query, int dialect) {
        return client.call(
                "FT.SEARCH", "i", query, "HIGHLIGHT", "PARAMS", 4, "n", 1, "v", "ab", "DIALECT", dialect, "TIMEOUT", 0);
    }

    private Reply apply(String expression) {
        return client.call("FT.AGGREGATE", "i", "*", "APPLY", expression, "AS", "x", "PARAMS", 2, "n", 1, "TIMEOUT", 0);
    }

    private static String damaged(List<String> samples, Random random) {
        StringBuilder text = new StringBuilder(samples.get(random.nextInt(samples.size())));
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int at = random.nextInt(text.length());
            switch (random.nextInt(4)) {
                case 0 -> text.insert(at, DAMAGE.charAt(random.nextInt(DAMAGE.length())));
                case 1 -> text.delete(at, at + 1 + random.nextInt(4));
                case 2 -> text.insert(at, text.substring(random.nextInt(at + 1), at));
                default -> text.setLength(at);
            }
        }
        return text.toString();
    }
}
