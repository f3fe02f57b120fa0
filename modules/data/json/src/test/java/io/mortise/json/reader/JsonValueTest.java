package io.mortise.json.reader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.host.StartupException;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JsonValueTest {

    private static final JsonPath PRICES = JsonPath.parse(Bytes.of("$.items[*].price"));

    @Test
    void aPathGivesScalarsArraysAndText() {
        JsonValue document = JsonValue.parse(Bytes.of("{\"s\":\"a\\nb\",\"v\":[1,2.5],\"t\":true,\"n\":null}"));
        List<JsonValue> members = JsonPath.parse(Bytes.of("$.*")).select(document);

        assertThat(members.get(0).asString()).hasToString("a\nb");
        assertThat(members.get(1).elements()).map(JsonValue::asDouble).containsExactly(1.0, 2.5);
        assertThat(members.get(1).elements()).map(JsonValue::isLong).containsExactly(true, false);
        assertThat(members.get(2).asBoolean()).isTrue();
        assertThat(members.get(3).isNull()).isTrue();
        assertThat(JsonValue.toJson(members)).hasToString("[\"a\\nb\",[1,2.5],true,null]");
        assertThatThrownBy(members.get(0)::asDouble).hasMessage("The JSON value is of the type string");
        assertThat(PRICES.isDefinite()).isFalse();
    }

    @Test
    void anIndexerAndACommandReadStoredDocuments() throws IOException, StartupException {
        PriceReader reader = new PriceReader();
        try (InProcessServer server = InProcessServer.startShippedWith(reader);
                RespClient client = server.connect()) {
            client.require("SET", "text", "no document");
            client.require("JSON.SET", "order", "$", "{\"items\":[{\"price\":2},{\"price\":3.5}]}");
            Await.until("the index has the order", Duration.ofMinutes(1), () -> !reader.indexed.isEmpty());
            client.require("JSON.NUMINCRBY", "order", "$..price", 1);

            assertThat(reader.indexed).containsExactly("[3,4.5]");
            assertThat(client.require("PRICES", "order").text()).isEqualTo("[3,4.5]");
            assertThat(client.require("PRICES", "text").text()).isEqualTo("none");
        }
    }

    private static String prices(@Nullable JsonValue document) {
        return document == null
                ? "none"
                : JsonValue.toJson(PRICES.select(document)).toString();
    }

    private static final class PriceReader implements Extension, Indexer {

        final List<String> indexed = new CopyOnWriteArrayList<>();

        @Override
        public List<Command> commands() {
            return List.of(Family.of("test")
                    .command("PRICES", "key")
                    .summary("Returns the prices in an order.")
                    .arity(2)
                    .keys(KeySpec.at(1, KeyFlag.READ))
                    .handler(call -> call.reply().bulk(prices(JsonValue.ofKey(call.keyspace(), call.key(1))))));
        }

        @Override
        public void start(Server server) {
            server.index(0, this);
        }

        @Override
        public void add(Key key, ValueType type, Value value, long expiresAt) {
            JsonValue document = JsonValue.ofStored(value);
            if (document != null) {
                indexed.add(prices(document));
            }
        }

        @Override
        public void remove(Key key, ValueType type, Value value) {
            indexed.remove(prices(JsonValue.ofStored(value)));
        }

        @Override
        public void clear() {
            indexed.clear();
        }
    }
}
