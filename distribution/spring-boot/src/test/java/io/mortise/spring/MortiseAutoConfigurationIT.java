package io.mortise.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.host.Mortise;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.core.StringRedisTemplate;

/** The runner's contexts count as an application, since they lack the property sources of Spring's test framework. */
class MortiseAutoConfigurationIT {

    private final ApplicationContextRunner serverAlone =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(MortiseAutoConfiguration.class));
    private final ApplicationContextRunner application =
            serverAlone.withConfiguration(AutoConfigurations.of(DataRedisAutoConfiguration.class));

    @Test
    void theConnectionFollowsThePasswordAndTheDatabaseAndTheServerStopsWithTheContext() {
        Mortise[] server = new Mortise[1];
        application
                .withPropertyValues("mortise.settings.requirepass=two words", "spring.data.redis.database=3")
                .run(context -> {
                    context.getBean(StringRedisTemplate.class).opsForValue().set("key", "value");

                    server[0] = context.getBean(Mortise.class);
                    try (RespClient client = RespClient.connect(server[0].port())) {
                        client.require("AUTH", "two words");
                        client.require("SELECT", 3);
                        assertThat(client.require("GET", "key").text()).isEqualTo("value");
                    }
                });

        assertThat(server[0].stopped()).isCompleted();
    }

    @Test
    void dataInANamedFolderOutlastsTheApplication(@TempDir Path folder) {
        for (long run = 1; run <= 2; run++) {
            long expected = run;
            application
                    .withPropertyValues("mortise.settings.dir=" + folder, "mortise.settings.save=60 1")
                    .run(context -> assertThat(context.getBean(StringRedisTemplate.class)
                                    .opsForValue()
                                    .increment("runs"))
                            .isEqualTo(expected));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "mortise.enabled=false",
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.url=redis://127.0.0.1:0",
                "spring.data.redis.sentinel.master=main",
                "spring.data.redis.cluster.nodes[0]=127.0.0.1:0"
            })
    void anApplicationThatNamesAnotherServerGetsNoEmbeddedOne(String property) {
        serverAlone
                .withPropertyValues(property)
                .run(context -> assertThat(context).doesNotHaveBean(Mortise.class));
    }

    @Test
    void anApplicationMayInsist() {
        serverAlone
                .withPropertyValues("spring.data.redis.host=127.0.0.1", "mortise.enabled=true")
                .run(context -> assertThat(context).hasSingleBean(Mortise.class));
    }

    @Test
    void aTestThatNamesAServerItselfGetsNoEmbeddedOne() {
        MapPropertySource own = new MapPropertySource("Dynamic Test Properties", Map.of("spring.data.redis.port", 0));
        serverAlone
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(own))
                .run(context -> assertThat(context).doesNotHaveBean(Mortise.class));
    }

    @Test
    void otherConnectionDetailsComeFirst() {
        serverAlone
                .withBean(DataRedisConnectionDetails.class, () -> new DataRedisConnectionDetails() {})
                .run(context -> assertThat(context).doesNotHaveBean(Mortise.class));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"mortise.settings.maxmemori=1", "mortise.settings.maxmemori.x=1", "mortise.plugins=maxmemori.jar"
            })
    void aBadPropertyFailsTheStartAndIsNamed(String property) {
        serverAlone
                .withPropertyValues(property)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("maxmemori"));
    }
}
