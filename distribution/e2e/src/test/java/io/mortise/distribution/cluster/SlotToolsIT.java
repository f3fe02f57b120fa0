package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The commands that scan, measure, empty and move slots, on two nodes. */
class SlotToolsIT {
    private static final int KEYS = 200;

    @Test
    void slotsAreScannedMeasuredMovedAndEmptied(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder)
            throws IOException {
        try (Testbed testbed = new Testbed(folder)) {
            ProxiedNode a = ClusterNodes.add(testbed, "a", Product.MORTISE);
            ProxiedNode b = ClusterNodes.add(testbed, "b", Product.MORTISE, "storage-engine mapdb");
            Testbed.start(List.of(a, b));
            ClusterNodes.require(a, "CLUSTER", "ADDSLOTSRANGE", 0, 8191);
            ClusterNodes.require(b, "CLUSTER", "ADDSLOTSRANGE", 8192, 16383);
            ClusterNodes.require(a, "CLUSTER", "MEET", "127.0.0.1", b.port());
            ClusterNodes.awaitInfo(List.of(a, b), "state", "ok");
            try (RespClient first = a.connect();
                    RespClient second = b.connect()) {
                List<String> keys = IntStream.range(0, KEYS)
                        .mapToObj(key -> (key % 2 == 0 ? "{b}" : "key:") + key)
                        .toList();
                keys.forEach(key -> onOwner(first, second, "SET", key, "v"));
                onOwner(first, second, "SADD", "{a}set", "member");

                scan(first, second, keys);
                measure(first);
                move(first, second, ClusterNodes.id(a));
                empty(first, second);
            }
        }
    }

    private static void scan(RespClient first, RespClient second, List<String> keys) {
        assertThat(scanAll(first, second, "TYPE", "string", "COUNT", 7)).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(scanAll(first, second, "SLOT", 15495)).containsExactly("{a}set");
        assertThat(scanAll(first, second, "MATCH", "{b}1?"))
                .containsExactlyInAnyOrder("{b}10", "{b}12", "{b}14", "{b}16", "{b}18");
        assertThat(first.call("CLUSTERSCAN", 0, "MATCH", "{b}*", "SLOT", 5)).hasToString("[\"0\", []]");
        assertThat(first.call("CLUSTERSCAN", "0-{b}-x")).hasToString("-ERR Invalid cursor");
        assertThat(first.call("CLUSTERSCAN", "0-{b}-0", "SLOT", 5).text()).contains("mismatch");
        assertThat(first.require("CLUSTERSCAN", "other-{b}-99999999999999", "SLOT", 3300, "COUNT", KEYS)
                        .elements()
                        .get(1)
                        .elements())
                .as("another process's cursor starts its slot again")
                .hasSize(KEYS / 2);
    }

    private static void measure(RespClient node) {
        assertThat(node.call("CLUSTER", "SLOT-STATS", "ORDERBY", "key-count", "LIMIT", 1))
                .hasToString("[[:3300, [\"key-count\", :100]]]");
        assertThat(node.require("CLUSTER", "SLOT-STATS", "SLOTSRANGE", 8190, 9000)
                        .elements())
                .hasSize(2);
        assertThat(node.call("CLUSTER", "SLOT-STATS", "ORDERBY", "cpu-usec").text())
                .contains("Unrecognized sort metric");
        node.require("CONFIG", "SET", "cluster-slot-stats-enabled", "yes");
        node.require("HOTKEYS", "START", "METRICS", 1, "NET", "SLOTS", 1, 3300);
        node.require("GET", "{b}0");
        node.require("GET", "{c}0");
        assertThat(node.call("CLUSTER", "SLOT-STATS", "ORDERBY", "network-bytes-out", "LIMIT", 1)
                        .toString())
                .matches(
                        "\\[\\[:3300, \\[\"key-count\", :100, \"cpu-usec\", :\\d+, \"network-bytes-in\", :23, \"network-bytes-out\", :7]]]");
        assertThat(node.require("HOTKEYS", "GET").toString())
                .contains("[[:3300]]", "\"by-net-bytes\", [\"{b}0\", :30]");
    }

    private static void move(RespClient first, RespClient second, String firstId) {
        assertThat(first.call("CLUSTER", "MIGRATION", "IMPORT", 3300, 3300).text())
                .contains("already the owner");
        String task =
                second.require("CLUSTER", "MIGRATION", "IMPORT", 3299, 3301).text();
        awaitEnd(second, "\"completed\"", "CLUSTER", "MIGRATION", "STATUS", "ID", task);
        assertThat(second.call("CLUSTER", "COUNTKEYSINSLOT", 3300)).hasToString(":100");

        second.require("CLUSTER", "MIGRATESLOTS", "SLOTSRANGE", 3300, 3300, "NODE", firstId);
        awaitEnd(second, "\"EXPORT\".*\"success\"", "CLUSTER", "GETSLOTMIGRATIONS");
        assertThat(first.call("GET", "{b}0")).hasToString("\"v\"");

        second.require("CLUSTER", "MIGRATESLOTS", "SLOTSRANGE", 8192, 15000, "NODE", firstId);
        second.require("CLUSTER", "CANCELSLOTMIGRATIONS");
        awaitEnd(second, "\"cancelled\"", "CLUSTER", "GETSLOTMIGRATIONS");
        assertThat(second.require("CLUSTER", "NODES").text())
                .as("no slot stays open")
                .doesNotContain("[");
    }

    private static void empty(RespClient first, RespClient second) {
        assertThat(first.call("TRIMSLOTS", "RANGES", 1, 3300, 3300))
                .hasToString("-ERR the slot 3300 is served by this node");
        first.require("CLUSTER", "FLUSHSLOT", 3300);
        assertThat(first.call("CLUSTER", "COUNTKEYSINSLOT", 3300)).hasToString(":0");
        second.require("CLUSTER", "DELSLOTS", 15495);
        second.require("TRIMSLOTS", "RANGES", 1, 15495, 15495);
        assertThat(second.call("CLUSTER", "COUNTKEYSINSLOT", 15495)).hasToString(":0");
        assertThat(second.require("DBSIZE").integer()).isPositive();
    }

    private static void awaitEnd(RespClient node, String state, Object... request) {
        Pattern ended = Pattern.compile(state + "|failed");
        Await.until(
                "the move ends",
                ClusterNodes.PATIENCE,
                () -> ended.matcher(node.require(request).toString()).find());
        assertThat(node.require(request).toString()).doesNotContain("failed");
    }

    private static List<String> scanAll(RespClient first, RespClient second, Object... options) {
        List<String> found = new ArrayList<>();
        String cursor = "0";
        do {
            List<Reply> page = onOwner(first, second, "CLUSTERSCAN", cursor, List.of(options))
                    .elements();
            cursor = page.get(0).text();
            page.get(1).elements().forEach(key -> found.add(key.text()));
        } while (!cursor.equals("0"));
        return found;
    }

    private static Reply onOwner(RespClient first, RespClient second, Object... request) {
        Reply reply = first.call(request);
        return reply.isError() && reply.text().startsWith("MOVED") ? second.require(request) : reply;
    }
}
