package io.mortise.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.testkit.TestServer;
import io.mortise.testkit.server.WithServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@WithServer
class JsonLimitsTest {

    private static final String TOO_DEEP = "ERR recursion limit exceeded: a document may nest 127 arrays and objects";
    private static final String TOO_LARGE = "ERR a JSON document may have at most 1048576 bytes";

    private final RespClient client;

    JsonLimitsTest(TestServer server) {
        client = server.connect();
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @Test
    void noCommandNestsDeeperThanTheLimit() {
        assertThat(client.call("JSON.SET", "d", "$", "[".repeat(1_000_000)).text())
                .isEqualTo(TOO_DEEP);
        client.require("JSON.SET", "d", "$", "{\"a\":[]}");

        assertThat(client.call("JSON.SET", "d", "$.a", nested(127)).text()).isEqualTo(TOO_DEEP);
        assertThat(client.call("JSON.SET", "d", "$.b", nested(127)).text()).isEqualTo(TOO_DEEP);
        assertThat(client.call("JSON.MERGE", "d", "$.a", nested(127)).text()).isEqualTo(TOO_DEEP);
        assertThat(client.call("JSON.MSET", "e", "$", 1, "d", "$.a", nested(127))
                        .text())
                .isEqualTo(TOO_DEEP);
        assertThat(client.call("JSON.ARRAPPEND", "d", "$.a", 1, nested(126)).text())
                .isEqualTo(TOO_DEEP);
        assertThat(client.require("JSON.MGET", "d", "e", ".").toString()).isEqualTo("[\"{\\\"a\\\":[]}\", nil]");

        client.require("JSON.ARRAPPEND", "d", "$.a", nested(125));
        client.require("JSON.SET", "d", "$.b", nested(126));
        client.require("RESTORE", "copy", 0, client.require("DUMP", "d").bytes());
    }

    @Test
    void noCommandMakesADocumentOrAReplyLargerThanTheLimit() {
        client.require("CONFIG", "SET", "proto-max-bulk-len", "1mb");
        String large = '"' + "x".repeat(600_000) + '"';
        client.require("JSON.SET", "d", "$", "{\"s\":" + large + ",\"a\":[[],[]]}");
        String before = client.require("JSON.GET", "d").text();

        assertThat(client.call("JSON.STRAPPEND", "d", "$.s", large).text()).isEqualTo(TOO_LARGE);
        assertThat(client.call("JSON.SET", "d", "$.t", large).text()).isEqualTo(TOO_LARGE);
        assertThat(client.call("JSON.ARRAPPEND", "d", "$.a[*]", large).text()).isEqualTo(TOO_LARGE);
        assertThat(client.call("JSON.MSET", "e", "$", 1, "d", "$.t", large).text())
                .isEqualTo(TOO_LARGE);
        assertThat(client.call("JSON.GET", "d", "$['s','s']").text())
                .isEqualTo("ERR the JSON result would be longer than 1048576 bytes");
        assertThat(client.call("JSON.MGET", "e", "d", "$['s','s']").text()).contains("would be longer");
        assertThat(client.require("JSON.GET", "d").text()).isEqualTo(before);
        assertThat(client.require("EXISTS", "e").integer()).isZero();

        client.require("JSON.SET", "d", "$.s", large.replace('x', 'y'));
    }

    private static String nested(int levels) {
        return "[".repeat(levels) + "]".repeat(levels);
    }
}
