package io.mortise.spring;

import io.mortise.api.host.StartupException;
import io.mortise.host.Mortise;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails.Standalone;
import org.springframework.boot.data.redis.autoconfigure.DataRedisProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;

/**
 * Starts an embedded server for the application context, and connects Spring Data Redis to it. It backs off if another
 * bean gives the connection's details, as {@code @ServiceConnection} does. See also {@link OnEmbeddedServerWanted}.
 */
@AutoConfiguration(before = DataRedisAutoConfiguration.class)
@Conditional(OnEmbeddedServerWanted.class)
@ConditionalOnMissingBean(DataRedisConnectionDetails.class)
@EnableConfigurationProperties({MortiseProperties.class, DataRedisProperties.class})
public final class MortiseAutoConfiguration {

    /** The connections depend on this bean, so Spring closes it after them and after the beans that use them. */
    @Bean
    @ConditionalOnMissingBean
    Mortise mortise(MortiseProperties properties) throws StartupException {
        Mortise.Builder builder = Mortise.builder().arguments(properties.arguments());
        properties.plugins().forEach(jar -> builder.plugin(jar.toPath()));
        return builder.start();
    }

    @Bean
    DataRedisConnectionDetails mortiseConnectionDetails(
            Mortise server, MortiseProperties properties, DataRedisProperties redis) {
        // Spring would still switch TLS on for these two, which describe the server that this one stands in for.
        redis.setUrl(null);
        redis.getSsl().setEnabled(false);
        Standalone address = Standalone.of("127.0.0.1", server.port(), redis.getDatabase());
        return new DataRedisConnectionDetails() {
            @Override
            public Standalone getStandalone() {
                return address;
            }

            @Override
            public @Nullable String getPassword() {
                return properties.password();
            }
        };
    }
}
