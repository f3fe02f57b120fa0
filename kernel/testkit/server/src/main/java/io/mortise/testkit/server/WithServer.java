package io.mortise.testkit.server;

import io.mortise.api.host.StartupException;
import io.mortise.testkit.SharedServer;
import io.mortise.testkit.TestServer;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives a test class's constructor and methods the one {@link InProcessServer} that a module's tests share. A {@link
 * TestServer} parameter gets the server empty and with default settings. A {@link SharedServer} parameter lets the test
 * reset the server itself. Do not close either.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(WithServer.Resolver.class)
public @interface WithServer {
    /** Keeps the server in JUnit's root store, which closes it after the last test. */
    final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            Class<?> type = parameter.getParameter().getType();
            return type == TestServer.class || type == SharedServer.class;
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            SharedServer<?> shared = context.getRoot()
                    .getStore(ExtensionContext.Namespace.GLOBAL)
                    .computeIfAbsent(WithServer.class, key -> start(), SharedServer.class);
            return parameter.getParameter().getType() == TestServer.class ? shared.reset() : shared;
        }

        private static SharedServer<InProcessServer> start() {
            try {
                return new SharedServer<>(InProcessServer.startShippedWith());
            } catch (IOException | StartupException e) {
                throw new ParameterResolutionException("The server did not start", e);
            }
        }
    }
}
