package io.mortise.distribution.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.fixture.Servers;
import io.mortise.distribution.fixture.WithServers;
import io.mortise.testkit.Engine;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisTemplate;
import org.springframework.data.redis.listener.ChannelTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.Session;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.ConfigureNotifyKeyspaceEventsAction;
import org.springframework.session.events.SessionExpiredEvent;

@WithServers
final class SpringSessionIT {
    @ParameterizedTest
    @EnumSource(Engine.class)
    void aSessionIsFoundByItsUserAndAnnouncedWhenItExpires(Engine engine, Servers servers) throws Exception {
        LettuceConnectionFactory connections = new LettuceConnectionFactory(
                "127.0.0.1", servers.mortise(engine).port());
        connections.start();
        RedisMessageListenerContainer listeners = new RedisMessageListenerContainer();
        try (RedisConnection connection = connections.getConnection()) {
            new ConfigureNotifyKeyspaceEventsAction().configure(connection);
            RedisIndexedSessionRepository repository = repository(connections);
            CompletableFuture<Session> expired = new CompletableFuture<>();
            repository.setApplicationEventPublisher(event -> {
                if (event instanceof SessionExpiredEvent expiry) {
                    expired.complete(expiry.getSession());
                }
            });
            listeners.setConnectionFactory(connections);
            listeners.addMessageListener(repository, new ChannelTopic(repository.getSessionExpiredChannel()));
            listeners.afterPropertiesSet();
            listeners.start();

            String lasting = save(repository, "ann", Duration.ofHours(1));
            String brief = save(repository, "bob", Duration.ofSeconds(1));

            assertThat(repository.findByPrincipalName("ann")).containsOnlyKeys(lasting);
            assertThat(expired.thenApply(Session::getId))
                    .succeedsWithin(Duration.ofSeconds(30))
                    .isEqualTo(brief);
            assertThat(repository.findByPrincipalName("bob")).isEmpty();
        } finally {
            listeners.destroy();
            connections.destroy();
        }
    }

    private static RedisIndexedSessionRepository repository(LettuceConnectionFactory connections) {
        RedisTemplate<String, Object> template = new RedisTemplate<>();
        template.setConnectionFactory(connections);
        template.setKeySerializer(RedisSerializer.string());
        template.setHashKeySerializer(RedisSerializer.string());
        template.afterPropertiesSet();
        return new RedisIndexedSessionRepository(template);
    }

    private static <S extends Session> String save(
            FindByIndexNameSessionRepository<S> repository, String user, Duration lifetime) {
        S session = repository.createSession();
        session.setAttribute(FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME, user);
        session.setMaxInactiveInterval(lifetime);
        repository.save(session);
        return session.getId();
    }
}
