package io.mortise.spring;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Follows {@code mortise.enabled}. Without that property, it matches unless another Redis server is configured: an
 * application must not keep its data in an embedded server by mistake.
 *
 * <p>Nor should a test write to the application's real server by mistake. So in a test only the test's own properties
 * count as configuring another server.
 */
final class OnEmbeddedServerWanted extends SpringBootCondition {

    private static final List<String> SERVER_PROPERTIES = Stream.of(
                    "url",
                    "host",
                    "port",
                    "sentinel.master",
                    "cluster.nodes",
                    "cluster.nodes[0]",
                    "masterreplica.nodes",
                    "masterreplica.nodes[0]")
            .map(name -> "spring.data.redis." + name)
            .toList();

    /** Spring's names for the properties of a test's annotations and methods. Every Spring Boot test has the first. */
    private static final List<String> TEST_SOURCES = List.of("Inlined Test Properties", "Dynamic Test Properties");

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        ConfigurableEnvironment environment = (ConfigurableEnvironment) context.getEnvironment();
        Boolean enabled = environment.getProperty("mortise.enabled", Boolean.class);
        if (enabled != null) {
            return new ConditionOutcome(enabled, "mortise.enabled is " + enabled);
        }
        List<PropertySource<?>> ofTest = TEST_SOURCES.stream()
                .<PropertySource<?>>map(environment.getPropertySources()::get)
                .filter(Objects::nonNull)
                .toList();
        return SERVER_PROPERTIES.stream()
                .filter(name -> ofTest.isEmpty()
                        ? environment.containsProperty(name)
                        : ofTest.stream().anyMatch(source -> source.containsProperty(name)))
                .findFirst()
                .map(name -> ConditionOutcome.noMatch(name + " names another server"))
                .orElse(ConditionOutcome.match("no other server is configured"));
    }
}
