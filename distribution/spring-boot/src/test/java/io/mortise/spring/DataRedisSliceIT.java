package io.mortise.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.data.redis.test.autoconfigure.DataRedisTest;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An application's test, with the {@code application.yml} among the test resources. */
@DataRedisTest
class DataRedisSliceIT {

    @Autowired
    Mortise server;

    @Autowired
    StringRedisTemplate redis;

    @Test
    void aTestGetsTheEmbeddedServerInPlaceOfTheApplicationsOwn() {
        redis.opsForValue().set("greeting", "hello");

        try (RespClient client = RespClient.connect(server.port())) {
            assertThat(client.require("GET", "greeting").text()).isEqualTo("hello");
        }
    }

    @Test
    void yamlsBooleansAreTheServersYesAndNo() {
        try (RespClient client = RespClient.connect(server.port())) {
            assertThat(client.require("CONFIG", "GET", "lazyfree-lazy-expire"))
                    .hasToString("[\"lazyfree-lazy-expire\", \"yes\"]");
        }
    }

    @SpringBootApplication
    static class Application {}
}
